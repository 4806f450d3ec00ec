#pragma once

#include_next <unistd.h>

enum { _SC_PAGESIZE };

long sysconf(int name);
int setenv(const char* name, const char* value, int overwrites);
