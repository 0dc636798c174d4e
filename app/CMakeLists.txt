find_package(CLI11 REQUIRED)
find_package(ZLIB REQUIRED)
add_compile_definitions(PACELINE_APP_ID="${PACELINE_APP_ID}")
# Libraries outside the system's folders, such as a Qt of one's own, are still found after installing.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)

add_executable(paceline)
paceline_unit(paceline cli -Og cli)
target_link_libraries(paceline PRIVATE paceline_report CLI11::CLI11 ZLIB::ZLIB)

add_executable(paceline-gui)
paceline_unit(paceline-gui gui -Og gui)
target_link_libraries(paceline-gui PRIVATE paceline_ui)
# The window launches runs through the command line beside it.
add_dependencies(paceline-gui paceline)
