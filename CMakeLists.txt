# Builds libautodiff.so, a plugin for the GCC that CMAKE_C_COMPILER names.
cmake_minimum_required(VERSION 3.16)
project(libautodiff VERSION 0.1.0 DESCRIPTION "Automatic differentiation of C, as a GCC plugin" LANGUAGES C CXX)

string(COMPARE EQUAL "${CMAKE_SOURCE_DIR}" "${PROJECT_SOURCE_DIR}" IS_TOP_LEVEL)
option(AUTODIFF_WERROR "Treat warnings as errors" OFF)
option(AUTODIFF_TESTS "Build the tests" ${IS_TOP_LEVEL})

if(IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "Build type" FORCE)
endif()
if(NOT IS_TOP_LEVEL)
  # The plugin runs inside the compiler, where the sanitizers, fast math or LTO of another project would do harm.
  foreach(variable C_FLAGS CXX_FLAGS MODULE_LINKER_FLAGS INTERPROCEDURAL_OPTIMIZATION UNITY_BUILD)
    set(CMAKE_${variable} "")
  endforeach()
  foreach(property COMPILE_OPTIONS COMPILE_DEFINITIONS INCLUDE_DIRECTORIES LINK_OPTIONS LINK_LIBRARIES)
    set_directory_properties(PROPERTIES ${property} "")
  endforeach()
endif()
# A failed assertion is better than a wrong derivative.
add_compile_options(-UNDEBUG)

set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS ON)
unset(CMAKE_C_STANDARD)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${AUTODIFF_WERROR}>:-Werror>)

# Dependencies

if(NOT CMAKE_C_COMPILER_ID STREQUAL "GNU" OR CMAKE_C_COMPILER_VERSION VERSION_LESS 11)
  message(FATAL_ERROR "libautodiff is a plugin for GCC 11 or later, and ${CMAKE_C_COMPILER} is not that. "
                      "Install the Debian packages gcc and g++, and pass -DCMAKE_C_COMPILER=gcc.")
endif()

string(REGEX MATCH "^[0-9]+" GCC_MAJOR "${CMAKE_C_COMPILER_VERSION}")
execute_process(COMMAND "${CMAKE_C_COMPILER}" -print-file-name=plugin
                OUTPUT_VARIABLE GCC_PLUGIN_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
if(NOT EXISTS "${GCC_PLUGIN_DIR}/include/gcc-plugin.h")
  message(FATAL_ERROR "The plugin headers of ${CMAKE_C_COMPILER} are missing. "
                      "Install the Debian package gcc-${GCC_MAJOR}-plugin-dev.")
endif()

# Defines an imported target called autodiff::NAME.
function(require_library name package)
  string(TOUPPER ${name} prefix)
  find_path(${prefix}_INCLUDE_DIR ${name}.h)
  find_library(${prefix}_LIBRARY ${name})
  if(NOT ${prefix}_INCLUDE_DIR OR NOT ${prefix}_LIBRARY)
    message(FATAL_ERROR "${prefix} is missing. Install the Debian package ${package}.")
  endif()
  add_library(autodiff::${name} UNKNOWN IMPORTED)
  set_target_properties(autodiff::${name} PROPERTIES IMPORTED_LOCATION "${${prefix}_LIBRARY}"
                                                     INTERFACE_INCLUDE_DIRECTORIES "${${prefix}_INCLUDE_DIR}")
endfunction()

require_library(gmp libgmp-dev)
require_library(mpfr libmpfr-dev)
require_library(mpc libmpc-dev) # only for its header, which GCC's include

# The passes, which know nothing of GCC

set(PASSES_DIR "${PROJECT_SOURCE_DIR}/passes")
file(GLOB_RECURSE PASSES_SOURCES CONFIGURE_DEPENDS "${PASSES_DIR}/*.c")
add_library(autodiff_passes STATIC ${PASSES_SOURCES})
target_compile_options(autodiff_passes PUBLIC $<$<COMPILE_LANGUAGE:C>:-std=gnu17>)
target_include_directories(autodiff_passes PUBLIC "${PASSES_DIR}")
target_link_libraries(autodiff_passes PUBLIC autodiff::mpfr autodiff::gmp m)
# runtime.c embeds runtime.ir through the assembler, which the compiler's dependency scan does not see.
set_source_files_properties("${PASSES_DIR}/runtime/runtime.c" PROPERTIES
                            COMPILE_OPTIONS "-Wa,-I${PASSES_DIR}" OBJECT_DEPENDS "${PASSES_DIR}/runtime/runtime.ir")
# So does model.c with the built-in models.
file(GLOB MODELS CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/models/*.model")
set_source_files_properties("${PASSES_DIR}/ownership/model.c" PROPERTIES
                            COMPILE_OPTIONS "-Wa,-I${PROJECT_SOURCE_DIR}/models" OBJECT_DEPENDS "${MODELS}")

# The plugin, which is linked twice. The first stage lifts support/ and rules/ to the text that the second carries.

add_library(autodiff_gcc INTERFACE)
target_compile_options(autodiff_gcc INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-fno-rtti>)
target_include_directories(autodiff_gcc SYSTEM INTERFACE "${GCC_PLUGIN_DIR}/include" "${MPC_INCLUDE_DIR}")
target_link_libraries(autodiff_gcc INTERFACE autodiff_passes)
# A linker may drop a library that only weak references use, and cc1 has its own copy of much of the C++ library.
target_link_options(autodiff_gcc INTERFACE LINKER:--no-as-needed)

file(GLOB PLUGIN_SOURCES CONFIGURE_DEPENDS "${PROJECT_SOURCE_DIR}/plugin/*.cc")
add_library(autodiff_objects OBJECT ${PLUGIN_SOURCES})
target_compile_definitions(autodiff_objects PRIVATE AUTODIFF_VERSION="${PROJECT_VERSION}")
target_precompile_headers(autodiff_objects PRIVATE plugin/gcc.h) # GCC's headers take longer than most of the files
set_source_files_properties(plugin/checkpoints.cc PROPERTIES SKIP_PRECOMPILE_HEADERS ON) # it asks gcc.h for more
target_link_libraries(autodiff_objects PUBLIC autodiff_gcc)

add_library(autodiff_first_stage MODULE plugin/bootstrap/lifter.cc)
target_link_libraries(autodiff_first_stage PRIVATE autodiff_objects)
target_link_options(autodiff_first_stage PRIVATE LINKER:--strip-debug) # for a quick link
add_custom_command(TARGET autodiff_first_stage PRE_LINK
                   COMMAND "${PROJECT_SOURCE_DIR}/scripts/weaken-gcc-symbols" "${CMAKE_C_COMPILER}" "${CMAKE_NM}"
                           "${CMAKE_OBJCOPY}" "$<FILTER:$<TARGET_OBJECTS:autodiff_objects>,EXCLUDE,gch$>"
                   COMMAND_EXPAND_LISTS VERBATIM)

file(GLOB CARRIED_SOURCES CONFIGURE_DEPENDS support/*.c rules/*.c)
file(GLOB CARRIED_HEADERS CONFIGURE_DEPENDS support/*.h rules/*.h rules/*.def)
add_custom_command(OUTPUT carried.ir
                   COMMAND "${PROJECT_SOURCE_DIR}/scripts/lift-carried" "${CMAKE_C_COMPILER}"
                           "$<TARGET_FILE:autodiff_first_stage>" carried.ir
                           "-W$<IF:$<BOOL:${AUTODIFF_WERROR}>,,no->error" ${CARRIED_SOURCES}
                   DEPENDS autodiff_first_stage scripts/lift-carried ${CARRIED_SOURCES} ${CARRIED_HEADERS}
                   VERBATIM)
set_source_files_properties(plugin/bootstrap/text.c PROPERTIES COMPILE_OPTIONS "-Wa,-I${PROJECT_BINARY_DIR}"
                                                               OBJECT_DEPENDS "${PROJECT_BINARY_DIR}/carried.ir")

add_library(autodiff MODULE plugin/bootstrap/text.c)
target_link_libraries(autodiff PRIVATE autodiff_objects)
add_dependencies(autodiff autodiff_first_stage)

add_library(autodiff::plugin ALIAS autodiff)
include(packaging/autodiffEnable.cmake)

if(IS_TOP_LEVEL)
  add_subdirectory(packaging)
endif()
if(AUTODIFF_TESTS)
  enable_testing()
  add_subdirectory(testsuite)
endif()
