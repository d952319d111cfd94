// What the driver and the kernels, once translated to C, agree on.
#pragma once

#include <stdint.h>

// A device address is a tag, the number of a region and an offset. The tag makes it no address of the host.
#define OFFSET_BITS 36
#define REGION(number) (0x4000000000000000UL | (uint64_t)(number) << OFFSET_BITS)
enum { shared_region = 1, local_region, parameter_region, first_allocated_region };

typedef struct {
  uint32_t member;  // threadIdx.x
  uint32_t group;   // blockIdx.x
  uint32_t groups;  // gridDim.x
  uint32_t size;    // blockDim.x
  uint32_t stack;   // The bytes of local memory in use.
  uint8_t* parameters;
  uint8_t* local;
} Thread;

// A translated module exports one for each kernel, as NAME_entry.
typedef struct {
  void (*run)(Thread*);
  int shared_bytes;
  int most_threads;
  int has_barriers;
  int parameter_count;
  int sizes[8];
  int offsets[8];
} Entry;

// It exports its initialised variables as `constants`, which ends with a null. The driver fills in `address`.
typedef struct {
  void* data;
  uint64_t size;
  uint64_t address;
} Constant;

#ifdef __cplusplus
extern "C" {
#endif

// Checks an access, and returns where the bytes are on the host. A `site` tells instructions apart.
void* standin_access(Thread* thread, uint64_t address, int size, int site);
void standin_barrier(int site);
__attribute__((noreturn)) void standin_fault(const char* what, uint64_t address);

#ifdef __cplusplus
}
#endif
