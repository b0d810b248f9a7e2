cmake_minimum_required(VERSION 3.18)

set(CMAKE_OSX_DEPLOYMENT_TARGET 11.0 CACHE STRING "The oldest macOS that can load the plugin")
set(CMAKE_MSVC_RUNTIME_LIBRARY "MultiThreaded$<$<CONFIG:Debug>:Debug>")
project(patch LANGUAGES C CXX)

set(CMAKE_C_STANDARD 99)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_CXX_STANDARD 17)
if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release)
endif()

set(formats vst3 clap lv2)
if(APPLE)
  enable_language(OBJCXX)
  list(APPEND formats au)
endif()
set(PLUGIN_FORMATS "${formats}" CACHE STRING "The formats to build, of vst3, clap, lv2 and au")
set(PLUGIN_WARNINGS "" CACHE STRING "Warning flags for this folder's sources, but not for DPF's")

include(cmake/name.cmake)
include(cmake/dpf.cmake)
include(cmake/mend-dpf.cmake)

set(sources dsp/patch.c plugin/Plugin.cpp)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "${PLUGIN_WARNINGS}")
add_plugin("${PLUGIN_NAME}" "${PLUGIN_FORMATS}" "${sources}")
target_include_directories("${PLUGIN_NAME}" PUBLIC dsp plugin plugin/generated)
