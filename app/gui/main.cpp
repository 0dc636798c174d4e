#include "core/support/language.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/detached_task.h"

#include <QApplication>
#include <QCommandLineParser>
#include <QSettings>

#include <csignal>

int main(int count, char** words) {
    using namespace paceline;
    const QApplication application(count, words);
    QApplication::setApplicationName("paceline-gui");
    QApplication::setApplicationVersion(PACELINE_VERSION);
    QApplication::setDesktopFileName(PACELINE_APP_ID);
    std::signal(SIGPIPE, SIG_IGN); // A check talks to hosts from this process.
    QSettings preferences("paceline", "window");
    useLanguage(preferences.value("language").toString());
    QCommandLineParser parser;
    parser.addHelpOption();
    parser.addVersionOption();
    parser.addOption({"demo", MainWindow::tr("Opens the demo.")});
    parser.addPositionalArgument("FILE | RUN", MainWindow::tr("A run file to edit, or a run to watch."),
                                 "[FILE | RUN]...");
    parser.process(application);

    Theme theme(preferences.value("dark", QApplication::palette().window().color().lightnessF() < 0.5F).toBool());
    QObject::connect(&theme, &Theme::changed, &preferences, [&] { preferences.setValue("dark", theme.isDark()); });
    const Launcher launcher(QApplication::applicationDirPath() + "/paceline", true);
    QStringList paths = parser.positionalArguments();
    int status = 0;
    // Another language takes another window.
    for (bool again = true, demo = parser.isSet("demo"); std::exchange(again, false);) {
        MainWindow window(theme, launcher);
        window.restoreGeometry(preferences.value("geometry").toByteArray());
        std::ranges::for_each(paths, [&](const QString& path) { window.open(path); });
        if (std::exchange(demo, false)) {
            window.openDemo();
        }
        QObject::connect(&window, &MainWindow::languageChosen, &window, [&](const QString& code) {
            again = window.close();
            if (again) {
                paths = window.openPaths();
                preferences.setValue("language", code);
                useLanguage(code);
            }
        });
        window.show();
        status = QApplication::exec();
        preferences.setValue("geometry", window.saveGeometry());
        preferences.sync();
    }
    // The window has gone. A cancelled check gets a moment to end its ranks; a host that hangs gets no more.
    if (!DetachedTask::awaitAll(std::chrono::seconds(5))) {
        std::_Exit(status);
    }
    return status;
}
