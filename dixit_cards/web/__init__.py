"""What any of our pages needs: the server, the guard before it, and in static/ the scripts and styles they share."""
