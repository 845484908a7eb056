# CPack runs this on the staged tree, to put things where Debian's policy wants them.
cmake_minimum_required(VERSION 3.20)

set(root ${CPACK_TEMPORARY_DIRECTORY})
set(doc ${root}/usr/share/doc/heddle)

# The OpenCL loader looks in /etc, and the file still names the staging folder.
if(EXISTS ${root}/usr/etc)
    file(RENAME ${root}/usr/etc ${root}/etc)
    file(WRITE ${root}/etc/OpenCL/vendors/heddle.icd "/usr/lib/heddle/libheddle-opencl.so\n")
endif()

file(READ ${doc}/LICENSE licence)
file(REMOVE ${doc}/LICENSE)
configure_file(${CMAKE_CURRENT_LIST_DIR}/copyright.in ${doc}/copyright @ONLY)
foreach(package libelf-dev libjansson-dev libxxhash-dev libzstd-dev zlib1g-dev)
    if(EXISTS /usr/share/doc/${package}/copyright)
        configure_file(/usr/share/doc/${package}/copyright ${doc}/libraries/${package} COPYONLY)
    elseif(NOT package STREQUAL libzstd-dev)
        message(WARNING "The package lacks the notice of ${package}, which is not in /usr/share/doc")
    endif()
endforeach()
configure_file(${CMAKE_CURRENT_LIST_DIR}/lintian-overrides
    ${root}/usr/share/lintian/overrides/heddle COPYONLY)

# The date must be in English, whatever the locale.
string(TIMESTAMP now "%s" UTC)
execute_process(COMMAND date --utc --rfc-email --date=@${now}
    OUTPUT_VARIABLE date COMMAND_ERROR_IS_FATAL ANY)
file(WRITE ${doc}/changelog "\
heddle (${CPACK_PACKAGE_VERSION}) unstable; urgency=medium

  * Built from heddle's repository, whose log lists the changes.

 -- ${CPACK_PACKAGE_CONTACT}  ${date}")

file(GLOB_RECURSE pages ${root}/usr/share/man/*)
execute_process(COMMAND gzip -9n ${pages} ${doc}/changelog COMMAND_ERROR_IS_FATAL ANY)

# Whatever the umask was.
execute_process(COMMAND chmod -R u+w,go=rX ${root} COMMAND_ERROR_IS_FATAL ANY)
