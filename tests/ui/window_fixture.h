#pragma once

#include "core/runs/directory/run_index.h"
#include "core/support/files.h"
#include "tests/support/registry.h"
#include "ui/editor/configure_page.h"
#include "ui/shell/main_window.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/detached_task.h"

#include <QSignalSpy>
#include <QtWidgets>

// Qt's own macros give up after 5 s, which a busy machine exceeds.
#undef QTRY_VERIFY
#undef QTRY_COMPARE
#define QTRY_VERIFY(condition) QTRY_VERIFY_WITH_TIMEOUT((condition), 60'000)
#define QTRY_COMPARE(actual, expected) QTRY_COMPARE_WITH_TIMEOUT((actual), expected, 60'000)

namespace paceline {

/// The base of the tests that drive the real window, with real ranks behind it.
///
/// Each test gets a new window, in which a copy of the demo's run file is open. Afterwards all runs are killed.
class WindowFixture : public QObject {
    Q_OBJECT

protected:
    /// For waits on ranks and hosts.
    static constexpr int timeoutMs = 120'000;

    Theme theme_{false};
    Launcher launcher_{QCoreApplication::applicationDirPath() + "/paceline", true};
    std::unique_ptr<MainWindow> window_;
    QString file_ = QDir::homePath() + "/trial.yaml";

    /// Finds a widget or an action by its Qt object name. If there is none, the tests abort.
    template <typename Widget = QWidget>
    Widget& child(const QString& name) {
        // Both the Monitor page and a comparison have charts with the same names, so a visible widget is preferred.
        const QList<Widget*> all = window_->findChildren<Widget*>(name);
        const auto shown =
            std::ranges::find_if(all, [](const QObject* object) { return object->property("visible").toBool(); });
        auto* widget = shown != all.end() ? *shown : window_->findChild<Widget*>(name);
        if (widget == nullptr) {
            qFatal("No widget is named %s", qPrintable(name));
        }
        return *widget;
    }
    void click(const QString& name) {
        QVERIFY2(child(name).isVisible() && child(name).isEnabled(), qPrintable(name));
        QTest::mouseClick(&child(name), Qt::LeftButton);
    }
    /// Replaces the value of a setting in its form on the Configure page, and presses Return.
    void type(const QString& key, const QString& text) {
        window_->findChild<ConfigurePage*>()->reveal(key);
        auto& input = child<QLineEdit>(key);
        input.setFocus();
        input.selectAll();
        QTest::keyClick(&input, Qt::Key_Delete);
        QTest::keyClicks(&input, text);
        QTest::keyClick(&input, Qt::Key_Return);
    }
    QString yaml() { return child<QPlainTextEdit>("yaml").toPlainText(); }
    /// The stage that the Monitor page shows.
    QString state() { return child<QLabel>("runState").text(); }
    QString bannerText(const char* name) { return dynamic_cast<Banner&>(child(name)).text(); }
    int pointsInChart(int chart) { return child(QString("chart%1").arg(chart)).property("pointCount").toInt(); }

    /// Presses a button of the next message box that opens. Call it before the action that opens the box.
    static void answerNextMessageBox(QMessageBox::StandardButton button) {
        QTimer::singleShot(50, [button] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                box->button(button)->click();
            } else {
                answerNextMessageBox(button);
            }
        });
    }

private Q_SLOTS:
    void initTestCase() {
        QVERIFY2(qEnvironmentVariableIsSet("PACELINE_TEST_ENGINES"), "Run this through packaging/test.sh");
        QVERIFY(QDir().mkpath(dataFolder()));
        const QString engines = dataFolder() + "/engines";
        QVERIFY(QFileInfo::exists(engines) || QFile::link(qEnvironmentVariable("PACELINE_TEST_ENGINES"), engines));
    }
    void init() {
        writeFile(file_, readFile(":/examples/fashion-cnn.yaml").replace("\n", "\r\n"));
        window_ = std::make_unique<MainWindow>(theme_, launcher_);
        window_->show();
        window_->activateWindow();
        QVERIFY(QTest::qWaitForWindowActive(window_.get()));
        window_->open(file_);
    }
    void cleanup() {
        window_.reset();
        QVERIFY(DetachedTask::waitForAll(std::chrono::milliseconds(timeoutMs)));
        for (const RunDirectory& run : knownRuns()) {
            launcher_.command(run, Command::Kill);
            QTRY_VERIFY_WITH_TIMEOUT(!run.isLocked(), timeoutMs);
        }
    }
};

} // namespace paceline
