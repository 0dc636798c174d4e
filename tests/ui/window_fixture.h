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

// Qt's own give up after 5 s, which a busy machine exceeds.
#undef QTRY_VERIFY
#undef QTRY_COMPARE
#define QTRY_VERIFY(condition) QTRY_VERIFY_WITH_TIMEOUT((condition), 60'000)
#define QTRY_COMPARE(actual, expected) QTRY_COMPARE_WITH_TIMEOUT((actual), expected, 60'000)

namespace paceline {

/// Drives the real window, with real ranks behind it.
class WindowFixture : public QObject {
    Q_OBJECT

protected:
    static constexpr int patience = 120'000;

    Theme theme_{false};
    Launcher launcher_{QCoreApplication::applicationDirPath() + "/paceline", true};
    std::unique_ptr<MainWindow> window_;
    QString file_ = QDir::homePath() + "/trial.yaml";

    template <typename Widget = QWidget>
    Widget& the(const QString& name) {
        // Monitor and a comparison both have charts.
        const QList<Widget*> all = window_->findChildren<Widget*>(name);
        const auto shown =
            std::ranges::find_if(all, [](const QObject* one) { return one->property("visible").toBool(); });
        auto* widget = shown != all.end() ? *shown : window_->findChild<Widget*>(name);
        if (widget == nullptr) {
            qFatal("No widget is named %s", qPrintable(name));
        }
        return *widget;
    }
    void click(const QString& name) {
        QVERIFY2(the(name).isVisible() && the(name).isEnabled(), qPrintable(name));
        QTest::mouseClick(&the(name), Qt::LeftButton);
    }
    void type(const QString& key, const QString& text) {
        window_->findChild<ConfigurePage*>()->reveal(key);
        auto& input = the<QLineEdit>(key);
        input.setFocus();
        input.selectAll();
        QTest::keyClick(&input, Qt::Key_Delete);
        QTest::keyClicks(&input, text);
        QTest::keyClick(&input, Qt::Key_Return);
    }
    QString yaml() { return the<QPlainTextEdit>("yaml").toPlainText(); }
    QString state() { return the<QLabel>("runState").text(); }
    QString bannerText(const char* name) { return dynamic_cast<Banner&>(the(name)).text(); }
    int points(int chart) { return the(QString("chart%1").arg(chart)).property("pointCount").toInt(); }

    /// Presses a button of the next message box.
    static void answer(QMessageBox::StandardButton button) {
        QTimer::singleShot(50, [button] {
            if (auto* box = qobject_cast<QMessageBox*>(QApplication::activeModalWidget())) {
                box->button(button)->click();
            } else {
                answer(button);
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
        QVERIFY(DetachedTask::awaitAll(std::chrono::milliseconds(patience)));
        for (const RunDirectory& run : knownRuns()) {
            launcher_.command(run, Command::Kill);
            QTRY_VERIFY_WITH_TIMEOUT(!run.isLocked(), patience);
        }
    }
};

} // namespace paceline
