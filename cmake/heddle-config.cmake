# What find_package(heddle) reads. It defines the target heddle::heddle, for <heddle/heddle.h>.

if(NOT TARGET heddle::heddle)
    get_filename_component(_heddle_prefix "${CMAKE_CURRENT_LIST_DIR}/../../.." REALPATH)
    add_library(heddle::heddle SHARED IMPORTED)
    set_target_properties(heddle::heddle PROPERTIES
        IMPORTED_LOCATION "${_heddle_prefix}/lib/libheddle.so.1"
        IMPORTED_SONAME libheddle.so.1
        INTERFACE_INCLUDE_DIRECTORIES "${_heddle_prefix}/include")
    unset(_heddle_prefix)
endif()
