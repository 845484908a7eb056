cmake_minimum_required(VERSION 3.20)
project(client LANGUAGES C)

find_package(heddle REQUIRED)
add_executable(by-cmake ${EXAMPLES}/compile-at-run-time.c)
target_link_libraries(by-cmake PRIVATE heddle::heddle)
