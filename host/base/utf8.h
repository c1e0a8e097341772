/* Makes any bytes safe to show. */
#ifndef HOST_BASE_UTF8_H
#define HOST_BASE_UTF8_H

/* Turns bytes that are not UTF-8, and all control characters but those in `kept`, into '?'. */
void utf8_make_printable(char *text, const char *kept);

#endif
