find_package(Qt6 REQUIRED COMPONENTS Test)
set(plotting Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)

set_source_files_properties(support/main.cpp PROPERTIES UNITY_GROUP main)

add_executable(core_tests support/main.cpp support/registry.h)
paceline_unit(core_tests core -Og contract data diagnosis runfile runs supervisor training)
target_link_libraries(core_tests PRIVATE paceline_report Qt6::Test)

# Writes the files that are generated from the C++ sources: docs/settings.md, and the contract's Python types.
set(regenerating ${CMAKE_COMMAND} -E env PACELINE_REGENERATE=1 $<TARGET_FILE:core_tests>)
add_custom_target(regenerate DEPENDS core_tests VERBATIM
    COMMAND ${regenerating} ReferenceTest
    COMMAND ${regenerating} ContractTest thePythonTypesAreCurrent)

add_executable(ui_tests support/main.cpp support/registry.h)
paceline_unit(ui_tests ui -Og ui)
target_link_libraries(ui_tests PRIVATE paceline_ui Qt6::Test ${plotting})
add_dependencies(ui_tests paceline)

add_executable(window_benchmark EXCLUDE_FROM_ALL benchmarks/window_benchmark.cpp)
target_link_libraries(window_benchmark PRIVATE paceline_ui ${plotting})

set_target_properties(core_tests ui_tests PROPERTIES AUTOMOC ON)
# Qt Test ends any single test function after five minutes.
add_test(NAME core COMMAND core_tests)
set_tests_properties(core PROPERTIES TIMEOUT 1200)

# The window's tests mostly wait for their runs. So each class is a test with a display of its own, and ctest can run
# several at once. ctest looks for xvfb-run itself, because test.sh installs it after the build was configured.
file(GLOB window_test_files CONFIGURE_DEPENDS ui/*_test.cpp)
set(first_display 100)
foreach(file IN LISTS window_test_files)
    file(STRINGS ${file} registration REGEX "registerTest<")
    string(REGEX MATCH "<(.+)>" _ "${registration}")
    set(class ${CMAKE_MATCH_1})
    math(EXPR first_display "${first_display} + 5")
    set(on_display xvfb-run -n ${first_display} -a -s "-screen 0 1600x1000x24")
    add_test(NAME ui.${class} COMMAND ${on_display} $<TARGET_FILE:ui_tests> ${class})
    set_tests_properties(ui.${class} PROPERTIES ENVIRONMENT QT_QPA_PLATFORM=xcb TIMEOUT 1200)
endforeach()
