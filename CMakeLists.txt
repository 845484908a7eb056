cmake_minimum_required(VERSION 3.20)
project(heddle VERSION 0.1.0 LANGUAGES C)

option(HEDDLE_SANITIZE "Build heddle and its runtime with ASan and UBSan" OFF)
option(HEDDLE_SANITIZE_THREADS "Build them with ThreadSanitizer instead" OFF)
option(HEDDLE_FUZZ "Build the harnesses in fuzz/ with libFuzzer, ASan and UBSan; needs clang" OFF)
option(HEDDLE_WERROR "Treat the compiler's warnings as errors" ON)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
# Assertions stay on: they cost little, and a stop is better than wrong code.
set(CMAKE_C_FLAGS_RELEASE "-O2")
set(CMAKE_C_STANDARD 11)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra $<$<BOOL:${HEDDLE_WERROR}>:-Werror>)
# With --gc-sections, a library holds only the parts of the compiler that it reaches.
add_compile_options(-ffunction-sections -fdata-sections)
add_compile_definitions(_GNU_SOURCE)
include_directories(src include)
if(HEDDLE_FUZZ)
    add_compile_options(-fsanitize=fuzzer-no-link)
    add_compile_definitions(HEDDLE_FUZZ)
endif()
if(HEDDLE_SANITIZE OR HEDDLE_FUZZ)
    set(CMAKE_C_FLAGS_RELEASE "-O1 -g1 -fno-omit-frame-pointer")
    add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
    add_link_options(-fsanitize=address,undefined)
    # clang would report the end of an empty array, which is NULL + 0.
    add_compile_options($<$<BOOL:${HEDDLE_FUZZ}>:-fno-sanitize=pointer-overflow>)
elseif(HEDDLE_SANITIZE_THREADS)
    set(CMAKE_C_FLAGS_RELEASE "-O1 -g1")
    # gcc would warn of each fence, which ThreadSanitizer does not follow.
    add_compile_options(-fsanitize=thread $<$<C_COMPILER_ID:GNU>:-Wno-tsan>)
    add_link_options(-fsanitize=thread)
endif()

include(cmake/dependencies.cmake)

# ---- The compiler ----

# A layer is the C files under src/NAME, and links to the layers that it may use.
function(heddle_layer name)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/${name}/*.c)
    add_library(heddle_${name} STATIC ${sources})
    target_link_libraries(heddle_${name} PUBLIC ${ARGN})
endfunction()

heddle_layer(support xxhash m)
heddle_layer(front heddle_support)
heddle_layer(ir heddle_support)
heddle_layer(lower heddle_front heddle_ir)
heddle_layer(opt heddle_ir)
heddle_layer(target heddle_opt spirv_headers)
heddle_layer(host heddle_front)
heddle_layer(compile heddle_lower heddle_target heddle_host heddle_devlib heddle_prelude)
# So that the libraries drop the steps for host code, and with them that layer.
target_compile_options(heddle_compile PRIVATE -ffunction-sections)
include(cmake/device_library.cmake)
include(cmake/prelude.cmake)

# ---- What is installed. The build folder has the same tree. ----

function(heddle_install target folder)
    set_target_properties(${target} PROPERTIES
        RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
        LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder}
        ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/${folder})
    install(TARGETS ${target} DESTINATION ${folder})
endfunction()

file(GLOB_RECURSE headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} include/heddle/*)
foreach(header ${headers})
    configure_file(${header} ${header} COPYONLY)
endforeach()
install(DIRECTORY include/heddle DESTINATION include)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS src/runtime/*.c src/api/*.c)
list(FILTER sources EXCLUDE REGEX "/src/api/nvrtc/")
if(NOT TARGET opencl_headers)
    list(FILTER sources EXCLUDE REGEX "/src/api/opencl/")
endif()
if(NOT TARGET vulkan_headers)
    list(FILTER sources EXCLUDE REGEX "/src/runtime/device/vulkan/")
endif()
add_library(heddle_runtime SHARED ${sources})
set(exports ${PROJECT_SOURCE_DIR}/cmake/libheddle.map)
set_target_properties(heddle_runtime PROPERTIES
    OUTPUT_NAME heddle SOVERSION 1 C_VISIBILITY_PRESET default LINK_DEPENDS ${exports})
target_compile_definitions(heddle_runtime PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
target_compile_options(heddle_runtime PRIVATE -fno-semantic-interposition)
# Its threads outlive the last dlclose.
target_link_options(heddle_runtime PRIVATE "LINKER:--version-script=${exports}" LINKER:-z,nodelete
    LINKER:--gc-sections)
target_link_libraries(heddle_runtime PRIVATE heddle_compile jansson Threads::Threads ${CMAKE_DL_LIBS})
heddle_install(heddle_runtime lib)
if(TARGET opencl_headers)
    include(cmake/opencl.cmake)
endif()
if(TARGET vulkan_headers)
    target_link_libraries(heddle_runtime PRIVATE vulkan_headers)
    set_source_files_properties(src/runtime/device.c PROPERTIES COMPILE_DEFINITIONS HEDDLE_HAS_VULKAN)
endif()

include(cmake/static_runtime.cmake)
include(cmake/nvrtc.cmake)
include(cmake/packages.cmake)

file(GLOB sources CONFIGURE_DEPENDS src/tools/heddle/*.c)
add_library(no_image STATIC src/tools/no_image.c)
heddle_install(no_image lib/heddle)

add_executable(heddle ${sources} src/tools/sections.c)
target_compile_definitions(heddle PRIVATE HEDDLE_VERSION="${PROJECT_VERSION}")
target_link_libraries(heddle PRIVATE heddle_compile libelf ${CMAKE_DL_LIBS})
add_dependencies(heddle no_image heddle_runtime heddle_static_runtime)
heddle_install(heddle bin)

file(GLOB sources CONFIGURE_DEPENDS src/tools/inspect/*.c)
add_executable(heddle-inspect ${sources} src/tools/sections.c src/tools/heddle/jobs.c)
target_link_libraries(heddle-inspect PRIVATE heddle_compile jansson libelf)
add_dependencies(heddle-inspect heddle)
heddle_install(heddle-inspect bin)

add_subdirectory(sim)
include(cmake/manual.cmake)
include(cmake/debian.cmake)
add_subdirectory(fuzz)

enable_testing()
add_subdirectory(tests)
