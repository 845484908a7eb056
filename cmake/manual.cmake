# The man pages, and the manual that they refer to.

file(GLOB templates CONFIGURE_DEPENDS man/*.in)
set(pages)
foreach(template ${templates})
    get_filename_component(name ${template} NAME_WLE)
    string(REGEX MATCH "[0-9]$" section ${name})
    set(folder share/man/man${section})
    set(page ${PROJECT_BINARY_DIR}/${folder}/${name})
    add_custom_command(OUTPUT ${page}
        COMMAND ${CMAKE_COMMAND} -DTEMPLATE=${template} -DPAGE=${page} -DVERSION=${PROJECT_VERSION}
                -DHEDDLE=$<TARGET_FILE:heddle> -P ${CMAKE_CURRENT_LIST_DIR}/write_man_page.cmake
        DEPENDS ${template} heddle ${CMAKE_CURRENT_LIST_DIR}/write_man_page.cmake
        COMMENT "Writing ${name}"
        VERBATIM)
    install(FILES ${page} DESTINATION ${folder})
    list(APPEND pages ${page})
endforeach()
add_custom_target(man_pages ALL DEPENDS ${pages})

install(FILES README.md LICENSE DESTINATION share/doc/heddle)
install(DIRECTORY docs examples DESTINATION share/doc/heddle)
