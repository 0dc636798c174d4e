cmake_minimum_required(VERSION 3.25)
project(Paceline VERSION 0.1.0 LANGUAGES CXX)

include(packaging/cmake/Toolchain.cmake)
include(CTest)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Network Widgets Svg PrintSupport LinguistTools)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
