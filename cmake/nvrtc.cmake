# The stand-in for NVRTC holds its own copy of the compiler and nothing of the runtime, so that it
# can be moved anywhere.

file(GLOB sources CONFIGURE_DEPENDS src/api/nvrtc/*.c)
add_library(heddle_nvrtc SHARED ${sources})
set(nvrtc_exports ${PROJECT_SOURCE_DIR}/cmake/libnvrtc.map)
set_target_properties(heddle_nvrtc PROPERTIES
    OUTPUT_NAME nvrtc SOVERSION 13 C_VISIBILITY_PRESET default LINK_DEPENDS ${nvrtc_exports})
target_link_options(heddle_nvrtc PRIVATE "LINKER:--version-script=${nvrtc_exports}"
    LINKER:--gc-sections)
target_link_libraries(heddle_nvrtc PRIVATE heddle_compile ${CMAKE_DL_LIBS})
heddle_install(heddle_nvrtc lib/heddle/nvrtc)
