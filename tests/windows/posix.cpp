// The few POSIX calls that the shared tests make, declared in posix/.
#include <dlfcn.h>
#include <sys/mman.h>
#include <unistd.h>
#include <windows.h>

#include <cstdlib>
#include <string>

namespace {

DWORD page_protection(int protection) {
  if (protection == PROT_NONE) return PAGE_NOACCESS;
  return protection == PROT_READ ? PAGE_READONLY : PAGE_READWRITE;
}

}  // namespace

void* dlopen(const char* path, int /*flags*/) { return LoadLibraryA(path); }

void* dlsym(void* library, const char* name) {
  return reinterpret_cast<void*>(GetProcAddress(static_cast<HMODULE>(library), name));
}

const char* dlerror() {
  static std::string text;
  text = "Windows error " + std::to_string(GetLastError());
  return text.c_str();
}

void* mmap(void* address, size_t bytes, int protection, int /*flags*/, int /*file*/,
           long /*offset*/) {
  return VirtualAlloc(address, bytes, MEM_RESERVE | MEM_COMMIT, page_protection(protection));
}

int mprotect(void* address, size_t bytes, int protection) {
  DWORD before = 0;
  return VirtualProtect(address, bytes, page_protection(protection), &before) ? 0 : -1;
}

int munmap(void* address, size_t /*bytes*/) {
  return VirtualFree(address, 0, MEM_RELEASE) ? 0 : -1;
}

long sysconf(int /*name*/) {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwPageSize;
}

int setenv(const char* name, const char* value, int /*overwrites*/) {
  return _putenv_s(name, value);
}
