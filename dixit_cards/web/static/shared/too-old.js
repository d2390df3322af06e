// @ts-check
// Sends a browser that is too old for the pages to the route "too-old", where the server says so in its language.
// A page loads this as a plain script, before its modules. Any browser must be able to read it, so it is ES5.

// The first came with Chromium 76, and the second with Safari 15.0.
if (!("Promise" in self && "allSettled" in Promise && "BigInt64Array" in self)) location.replace("too-old");
