"""What players are told while the model that sees pictures gets ready, or fails to."""

from dixit_cards.tables.language import translatable

NO_PICTURES = translatable("These cards have no pictures to look at.")
NO_MODEL = translatable("The model that sees pictures has not been downloaded.")
HOW_TO_DOWNLOAD = translatable("Add --sight to download it ({size}).")
DOWNLOADING = translatable("Downloading the model that sees pictures: {size}, once ({model} from huggingface.co).")
STAYS_PRIVATE = translatable("After that it works offline. No picture or clue leaves this computer.")
DOWNLOAD_FORBIDDEN = translatable(
    "The model could not be downloaded. HF_HUB_OFFLINE forbids it. "
    "Unset that variable, or name a copy with --sight-model DIR."
)
NO_CONNECTION = translatable(
    "The model could not be downloaded. "
    "Check the internet connection and try again, or name a copy with --sight-model DIR."
)
LOOKING = translatable("Looking at new cards")
WITHOUT_SIGHT = translatable("In this game, the bots go by tags and colours.")
