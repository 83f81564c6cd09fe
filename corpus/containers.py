"""The media containers that Earmark lets FFmpeg open, by FFmpeg's names."""

BROWSER_CONTAINERS = {"mov", "matroska", "ogg", "mp3", "aac", "flac", "wav"}
OTHER_CONTAINERS = {"avi", "flv", "mpeg", "mpegts", "asf", "aiff", "amr"}
# With no playlist format and no protocol allowed, a file cannot make FFmpeg open anything else.
CONFINED = {
    "format_whitelist": ",".join(sorted(BROWSER_CONTAINERS | OTHER_CONTAINERS)),
    "protocol_whitelist": "none",
}
