find_package(CLI11 REQUIRED)

add_executable(paceline)
paceline_sources(paceline cli)
target_link_libraries(paceline PRIVATE paceline_report CLI11::CLI11)
target_precompile_headers(paceline REUSE_FROM paceline_report)

add_executable(paceline-gui gui/main.cpp)
target_link_libraries(paceline-gui PRIVATE paceline_ui)
# The window launches runs through the command line beside it.
add_dependencies(paceline-gui paceline)
