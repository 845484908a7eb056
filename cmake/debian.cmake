# The Debian package: `cpack` in the build folder, or `make deb`.

set(HEDDLE_MAINTAINER "The heddle authors <heddle@example.org>" CACHE STRING
    "The Maintainer field of the Debian package")

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT ${HEDDLE_MAINTAINER})
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "compiler for CUDA and OpenMP offload on CPUs and GPUs")
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION "\
heddle compiles CUDA, or C with OpenMP target regions, into one executable.
That runs on an NVIDIA or Vulkan GPU if there is one, and otherwise on all of
the CPU's cores and SIMD lanes.

The package also holds the runtime library, an OpenCL platform, a stand-in for
NVRTC and a simulator of NVIDIA GPUs.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION devel)
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

# The host compiler, and the libraries that dpkg-shlibdeps finds. The rest is opened if it is there.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "binutils, g++, gcc, libc6-dev")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libvulkan1, ocl-icd-libopencl1, pkgconf")

# CPack's own shlibs file would offer the simulator and the stand-in for NVRTC to other packages, as
# if they were NVIDIA's libraries. Nor does the loader see them, since they are in private folders.
get_target_property(soversion heddle_runtime SOVERSION)
set(control ${PROJECT_BINARY_DIR}/debian)
file(CONFIGURE OUTPUT ${control}/shlibs
    CONTENT "libheddle ${soversion} heddle (>= ${PROJECT_VERSION})\n")
file(CONFIGURE OUTPUT ${control}/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/shlibs ${control}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
if(TARGET heddle-opencl)
    set(CPACK_DEBIAN_PACKAGE_PROVIDES opencl-icd)
    file(CONFIGURE OUTPUT ${control}/conffiles CONTENT "/etc/OpenCL/vendors/heddle.icd\n")
    list(APPEND CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${control}/conffiles)
endif()

set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian/arrange.cmake)
include(CPack)
