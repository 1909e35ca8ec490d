# Compiler settings shared by every target.

option(DOCDYN_WERROR "Treat warnings as errors" OFF)
option(DOCDYN_STATIC "Link gRPC, Protobuf, Abseil and HDF5 statically" ON)
set(DOCDYN_SANITIZE "" CACHE STRING "Sanitizers, as given to -fsanitize=")

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

# Parsing library headers is most of the cost of building and of linting, so
# each target is compiled as one unit.
option(CMAKE_UNITY_BUILD "Compile each target as one unit" ON)
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)

find_program(CMAKE_CXX_COMPILER_LAUNCHER ccache)
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  unset(CMAKE_CXX_COMPILER_LAUNCHER CACHE)
endif()

# Fused multiply-adds round differently, and results must not depend on the
# processor that a worker happens to have.
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers
                    -ffp-contract=off -fno-math-errno)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # The first three misfire inside the standard library under GCC 12; the last
  # on any class that holds a private helper type, in a unity build.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized -Wno-array-bounds
                      -Wno-subobject-linkage)
endif()
if(DOCDYN_WERROR)
  add_compile_options(-Werror)
endif()
if(DOCDYN_SANITIZE)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -g1 -DNDEBUG")
  add_compile_options(-fsanitize=${DOCDYN_SANITIZE} -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${DOCDYN_SANITIZE})
endif()
if(DOCDYN_SANITIZE STREQUAL thread)
  # Protobuf's headers would lay their classes out unlike Debian's library does.
  add_compile_options(-U__SANITIZE_THREAD__ -D_GLIBCXX_TSAN=1)
endif()
