cmake_minimum_required(VERSION 3.25)
project(Paceline VERSION 0.1.0 LANGUAGES CXX DESCRIPTION "Train PyTorch models on a few mismatched machines")
# Names the desktop entry, the icon and the AppStream data. It must be a reversed domain, and the project owns none.
set(PACELINE_APP_ID invalid.paceline.Paceline)

include(packaging/cmake/Toolchain.cmake)
include(CTest)

find_package(Qt6 6.4 REQUIRED COMPONENTS Core DBus Network Widgets Svg PrintSupport LinguistTools)
include(packaging/cmake/QCustomPlot.cmake)

add_subdirectory(core)
add_subdirectory(ui)
add_subdirectory(app)
add_subdirectory(packaging)
if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
