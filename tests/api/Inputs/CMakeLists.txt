cmake_minimum_required(VERSION 3.20)
project(client LANGUAGES C)

find_package(heddle 0.1 REQUIRED)
add_executable(example ../../../examples/compile-at-run-time.c)
target_link_libraries(example PRIVATE heddle::heddle)
