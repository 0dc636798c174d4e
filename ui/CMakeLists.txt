find_package(QCustomPlotQt6 REQUIRED)

# Needs no display, so the command line has it too.
add_library(paceline_report STATIC theme/tokens.cpp)
paceline_sources(paceline_report figures report)
target_link_libraries(paceline_report PUBLIC paceline_core Qt6::Gui)
target_precompile_headers(paceline_report PRIVATE <QCoreApplication> <QDateTime> <QDir> <QJsonArray> <QJsonObject>
    <QPainter> <QRegularExpression> <filesystem> <sstream>)
file(GLOB report_files CONFIGURE_DEPENDS ../resources/report/*.css ../resources/report/*.js)
qt_add_resources(paceline_report report_files PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources
    FILES ${PROJECT_SOURCE_DIR}/resources/theme/tokens.json ${report_files})

add_library(paceline_ui STATIC theme/theme.cpp theme/theme.h)
paceline_sources(paceline_ui editor hosts monitor plan plots runs shell start timeline widgets)
set_target_properties(paceline_ui PROPERTIES AUTOMOC ON)
target_link_libraries(paceline_ui PUBLIC paceline_report Qt6::DBus Qt6::Widgets
    PRIVATE Qt6::Svg Qt6::PrintSupport QCustomPlotQt6::QCustomPlotQt6)
target_precompile_headers(paceline_ui PRIVATE <QtWidgets> <filesystem> <sstream>)
file(GLOB window_files CONFIGURE_DEPENDS ../resources/icons/*.svg ../resources/theme/*.qss
    ../resources/theme/pages/*.qss ../resources/templates/*.yaml ../resources/templates/*.py)
qt_add_resources(paceline_ui window_files PREFIX / BASE ${PROJECT_SOURCE_DIR}/resources FILES ${window_files})
