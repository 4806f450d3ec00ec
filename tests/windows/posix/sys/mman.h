#pragma once

#include <cstddef>

enum { PROT_NONE = 0, PROT_READ = 1, PROT_WRITE = 2 };
enum { MAP_PRIVATE = 0, MAP_ANONYMOUS = 0 };
inline constexpr void* MAP_FAILED = nullptr;

// Maps only fresh memory.
void* mmap(void* address, size_t bytes, int protection, int flags, int file, long offset);
int mprotect(void* address, size_t bytes, int protection);
int munmap(void* address, size_t bytes);
