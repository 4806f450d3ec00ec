#pragma once

enum { RTLD_NOW = 0, RTLD_LOCAL = 0 };

void* dlopen(const char* path, int flags);
void* dlsym(void* library, const char* name);
const char* dlerror();
