// For Tessera's own programs that process_run starts.
#ifndef BASE_PLATFORM_CHILD_H
#define BASE_PLATFORM_CHILD_H

// Limits this process's processor time, and the memory that it may map from now on. Both are decimal numbers,
// as they came in its arguments.
void child_limit_self(const char *seconds, const char *mebibytes);

#endif
