# Needs no display, so the command line has it too.
add_library(paceline_report STATIC theme/tokens.cpp)
paceline_unit(paceline_report report -O1 figures pictures report)
set_source_files_properties(theme/tokens.cpp PROPERTIES UNITY_GROUP report)
target_link_libraries(paceline_report PUBLIC paceline_core Qt6::Gui)
file(GLOB report_files CONFIGURE_DEPENDS ../resources/report/*.css ../resources/report/*.js)
qt_add_resources(paceline_report report_files PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/theme/tokens.json ${report_files})

add_library(paceline_ui STATIC theme/theme.cpp theme/theme.h)
paceline_qobject_unit(paceline_ui plots -O2 plots timeline)
paceline_qobject_unit(paceline_ui editor -Og editor plan widgets)
paceline_qobject_unit(paceline_ui pages -Og hosts monitor runs shared shell start)
qt_wrap_cpp(theme_moc theme/theme.h)
target_sources(paceline_ui PRIVATE ${theme_moc})
set_source_files_properties(theme/theme.cpp ${theme_moc} PROPERTIES UNITY_GROUP pages)
target_link_libraries(paceline_ui PUBLIC paceline_report Qt6::DBus Qt6::Widgets
    PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
file(GLOB window_files CONFIGURE_DEPENDS ../resources/icons/*.svg ../resources/theme/*.qss
    ../resources/theme/pages/*.qss ../resources/templates/*.yaml ../resources/templates/*.py)
qt_add_resources(paceline_ui window_files PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${window_files})
