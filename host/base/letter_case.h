/* Finds a name in a folder whatever its letter case, as Windows and macOS do. */
#ifndef HOST_BASE_LETTER_CASE_H
#define HOST_BASE_LETTER_CASE_H

/* Respells `name` in place as the folder does, if the folder has it in any ASCII letter case. Among several
 * spellings it takes the first in byte order. A call of the library lists a folder once, and again only when
 * it lacks a name and has changed. Any thread. */
void letter_case_match(const char *folder, char *name);

#endif
