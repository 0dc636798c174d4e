// The entry point of `paceline-gui`, the window. It opens the run files and runs that its arguments name, and remembers
// the user's language, theme and window geometry.

#include "core/support/language.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/detached_task.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>

#include <csignal>
#include <cstdlib>

namespace paceline {
namespace {

// The keys of the user's preferences.
constexpr const char* languageKey = "language";
constexpr const char* darkThemeKey = "dark";
constexpr const char* geometryKey = "geometry";

/// What a window opens at its start.
struct WindowContents {
    QStringList paths = {}; ///< Run files and run directories.
    bool opensDemo = false;
};

/// How a window was closed.
struct WindowOutcome {
    int exitStatus = 0;
    /// It is set if the user has chosen another language. A window's texts are translated when it is built, so a new
    /// window must then take its place.
    std::optional<WindowContents> nextWindow = {};
};

/// For --help, --version or a wrong option, this prints a text and ends the program.
WindowContents parseWindowArguments(const QApplication& application) {
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"demo", MainWindow::tr("Opens the demo.")});
    parser.addPositionalArgument("FILE | RUN", MainWindow::tr("A run file to edit, or a run to watch."),
                                 "[FILE | RUN]...");
    parser.process(application);
    return {.paths = parser.positionalArguments(), .opensDemo = parser.isSet("demo")};
}

/// Shows a window, and runs the event loop until that window has been closed.
WindowOutcome runWindow(const WindowContents& contents, Theme& theme, const Launcher& launcher,
                        QSettings& preferences) {
    WindowOutcome outcome;
    MainWindow window(theme, launcher);
    window.restoreGeometry(preferences.value(geometryKey).toByteArray());
    for (const QString& path : contents.paths) {
        window.open(path);
    }
    if (contents.opensDemo) {
        window.openDemo();
    }
    QObject::connect(&window, &MainWindow::languageChosen, &window, [&](const QString& code) {
        const bool hasClosed = window.close(); // The user may refuse, in order to keep unsaved changes.
        if (hasClosed) {
            outcome.nextWindow = WindowContents{.paths = window.openPaths()};
            preferences.setValue(languageKey, code);
            useLanguage(code);
        }
    });
    window.show();
    outcome.exitStatus = QApplication::exec();
    preferences.setValue(geometryKey, window.saveGeometry());
    preferences.sync();
    return outcome;
}

} // namespace
} // namespace paceline

int main(int argc, char** argv) {
    using namespace paceline;
    const QApplication application(argc, argv);
    QApplication::setApplicationName("paceline-gui");
    QApplication::setApplicationVersion(PACELINE_VERSION);
    QApplication::setDesktopFileName(PACELINE_APP_ID);
    std::signal(SIGPIPE, SIG_IGN); // A preflight talks to the hosts from this process, and a connection may break.
    QSettings preferences("paceline", "window");
    useLanguage(preferences.value(languageKey).toString());
    const WindowContents contents = parseWindowArguments(application);

    const bool desktopIsDark = QApplication::palette().window().color().lightnessF() < 0.5F;
    Theme theme(preferences.value(darkThemeKey, desktopIsDark).toBool());
    QObject::connect(&theme, &Theme::changed, &preferences,
                     [&] { preferences.setValue(darkThemeKey, theme.isDark()); });
    // The supervisor of a run is the `paceline` program, which is installed beside this one.
    const Launcher launcher(QApplication::applicationDirPath() + "/paceline", /*attended=*/true);

    WindowOutcome outcome = runWindow(contents, theme, launcher, preferences);
    while (outcome.nextWindow) {
        outcome = runWindow(*outcome.nextWindow, theme, launcher, preferences);
    }
    // A cancelled preflight gets a moment to end its ranks. A host that hangs must not keep the program alive.
    constexpr std::chrono::seconds exitTimeout{5};
    if (!DetachedTask::waitForAll(exitTimeout)) {
        std::_Exit(outcome.exitStatus);
    }
    return outcome.exitStatus;
}
