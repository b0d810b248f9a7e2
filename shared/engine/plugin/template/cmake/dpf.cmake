# Finds DPF in DPF_DIR, else where Debian puts it, else fetches a commit that is known to work.
set(dpf_commit d47aaadfdfe47b7841bf03b76971fa83579f6a64)
set(DPF_DIR "$ENV{DPF_DIR}" CACHE PATH "A checkout of https://github.com/DISTRHO/DPF")

if(DPF_DIR)
  if(NOT EXISTS "${DPF_DIR}/distrho/DistrhoPlugin.hpp")
    message(FATAL_ERROR "DPF_DIR is ${DPF_DIR}, which does not hold DPF.")
  endif()
  add_subdirectory("${DPF_DIR}" dpf)
elseif(EXISTS /usr/share/dpf/distrho/DistrhoPlugin.hpp)
  add_subdirectory(/usr/share/dpf dpf)
else()
  include(FetchContent)
  FetchContent_Declare(dpf
    GIT_REPOSITORY https://github.com/DISTRHO/DPF.git
    GIT_TAG "${dpf_commit}"
    GIT_SUBMODULES "")
  FetchContent_MakeAvailable(dpf)
endif()

# DPF 1.6 has the code for CLAP, but no CMake rule for it.
function(add_clap name)
  dpf__add_module("${name}-clap")
  dpf__add_plugin_main("${name}-clap" clap)
  dpf__set_module_export_list("${name}-clap" clap)
  target_link_libraries("${name}-clap" PRIVATE "${name}-dsp")
  set_target_properties("${name}-clap" PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin/$<0:>"
    OUTPUT_NAME "${name}"
    PREFIX ""
    SUFFIX ".clap")
endfunction()

# Builds each format in bin/.
function(add_plugin name formats sources)
  set(known ${formats})
  if(NOT COMMAND dpf__build_clap)
    list(REMOVE_ITEM known clap)
  endif()
  dpf_add_plugin("${name}" TARGETS ${known} FILES_DSP ${sources})
  if("clap" IN_LIST formats AND NOT "clap" IN_LIST known)
    add_clap("${name}")
  endif()

  # DPF's headers are not ours to warn about.
  target_include_directories("${name}-dsp" SYSTEM PRIVATE "${DPF_ROOT_DIR}/distrho")
endfunction()
