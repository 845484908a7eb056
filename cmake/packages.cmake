# The files by which pkg-config and CMake find the C API. Each finds the rest from its own place, so
# one copy serves the build folder and any prefix.

include(CMakePackageConfigHelpers)

configure_file(cmake/heddle.pc.in lib/pkgconfig/heddle.pc @ONLY)
configure_file(cmake/heddle-config.cmake lib/cmake/heddle/heddle-config.cmake COPYONLY)
write_basic_package_version_file(lib/cmake/heddle/heddle-config-version.cmake
    COMPATIBILITY SameMajorVersion)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/pkgconfig ${PROJECT_BINARY_DIR}/lib/cmake
    DESTINATION lib)
