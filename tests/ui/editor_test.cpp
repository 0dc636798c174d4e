// Tests editing and saving a run file on the Configure page, and planning a model-parallel run there.

#include "core/runs/series/run_data.h"
#include "tests/ui/window_fixture.h"
#include "ui/plan/stage_map.h"
#include "ui/timeline/timeline_view.h"

namespace paceline {

class EditorTest : public WindowFixture {
    Q_OBJECT

private Q_SLOTS:
    void formsAndTextStayInStepAndSaveAsTheyWereSaved() {
        const QString original = yaml();
        type("training.batch_size", "0,5");
        QVERIFY(child<QLabel>("training.batch_size.help").text().contains("has a comma"));
        QVERIFY(!child("launch").isEnabled() && child("launch").toolTip().contains("training.batch_size"));
        type("training.batch_size", "128");
        QVERIFY(child("launch").isEnabled());
        QCOMPARE(yaml(), QString(original).replace("64  # per rank", "128  # per rank"));

        auto& pane = child<QPlainTextEdit>("yaml");
        QVERIFY(pane.textCursor().block().text().contains("batch_size: 128"));
        pane.moveCursor(QTextCursor::Start);
        QVERIFY(pane.find("epochs: "));
        pane.moveCursor(QTextCursor::EndOfLine, QTextCursor::KeepAnchor);
        pane.setFocus();
        QTest::keyClicks(&pane, "epochs: 77");
        QTRY_COMPARE(child<QLineEdit>("training.epochs").text(), "77");
        click("save");
        QCOMPARE(readFile(file_), yaml().toUtf8().replace("\n", "\r\n"));
        while (pane.document()->isUndoAvailable()) {
            pane.undo();
        }
        QCOMPARE(yaml(), original);
        answerNextMessageBox(QMessageBox::Cancel);
        QVERIFY(!window_->close());
    }

    void hostsAreEditedInForms() {
        const QString original = yaml();
        type("cluster.hosts[0].max_batch_size", "8");
        type("cluster.hosts[0].max_batch_size", "");
        click("addHost");
        type("cluster.hosts[1].ssh", "me@box:2222");
        type("cluster.hosts[1].devices", "cpu:0, cpu:1");
        QVERIFY2(yaml().contains("- {name: host2, ssh: me@box:2222, devices: [cpu:0, cpu:1]}"), qPrintable(yaml()));
        window_->findChildren<QPushButton*>("removeHost").last()->click();
        QCOMPARE(yaml(), original);
    }

    void aFileThatCannotBeOpenedChangesNothing() {
        const QString original = yaml();
        window_->open("absent.yaml");
        QVERIFY(bannerText("windowError").contains("absent.yaml"));
        click("toggleTheme");
        QVERIFY(theme_.isDark());
        QCOMPARE(yaml(), original);
        QVERIFY(window_->close());
    }

    void aPlanIsDraggedMeasuredAndWatched() {
        type("cluster.hosts[0].devices", "cpu, cpu");
        type("model_parallel.pipeline_config.num_stages", "2");
        auto& map = child<StageMap>("stageMap");
        QTRY_VERIFY(map.isVisible() && child("planTimeline").isVisible());
        const auto prediction = [this] { return child<QLabel>("planPrediction").text(); };
        const auto drag = [&](QPointF from, QPointF to, const std::function<void()>& meanwhile) {
            QTest::mousePress(&map, Qt::LeftButton, {}, from.toPoint());
            QMouseEvent move(QEvent::MouseMove, to, map.mapToGlobal(to), Qt::NoButton, Qt::LeftButton, {});
            QApplication::sendEvent(&map, &move);
            meanwhile();
            QTest::mouseRelease(&map, Qt::LeftButton, {}, to.toPoint());
        };
        const QString automatic = prediction();
        const QImage before = child("planTimeline").grab().toImage();
        drag(map.chipRect(8, 1).center(), map.chipRect(8, 0).center(), [&] {
            QVERIFY(prediction() != automatic && child("planTimeline").grab().toImage() != before);
            QVERIFY(!yaml().contains("layer_placement"));
        });
        QVERIFY2(yaml().contains("8: {stage: 0}") && yaml().contains("9: {stage: 1}"), qPrintable(yaml()));
        drag({map.leftEdgeX(9), 8}, {map.leftEdgeX(3), 8}, [] {});
        QVERIFY(yaml().contains("2: {stage: 0}") && yaml().contains("3: {stage: 1}") && !yaml().contains("9: {stage"));
        QTest::keyClick(&map, Qt::Key_Up);
        QVERIFY(yaml().contains("9: {stage: 1}"));
        click("placeAutomatically");
        QCOMPARE(prediction(), automatic);

        click("measurePlan");
        QTRY_VERIFY2_WITH_TIMEOUT(prediction().contains("samples/s"), qPrintable(bannerText("planNotice")), timeoutMs);
        click("launch");
        QTRY_COMPARE_WITH_TIMEOUT(state(), "Running", timeoutMs);
        QTRY_VERIFY_WITH_TIMEOUT(child<TimelineView>("timeline").blockCount() > 40, timeoutMs);
        // Those blocks may all belong to rank 1, so wait for the spans of rank 0.
        RunData data(knownRuns().front());
        RunReader reader(data.directory());
        const auto hasIdledAndSent = [&] {
            data.catchUp(reader);
            const auto lanes = data.lanes().find(0);
            return lanes != data.lanes().end() && !lanes->second.transfer.spans().empty() &&
                   lanes->second.compute.total()[static_cast<size_t>(SpanKind::Bubble)] > 0;
        };
        QTRY_VERIFY_WITH_TIMEOUT(hasIdledAndSent(), timeoutMs);
        QCOMPARE(data.lanes().at(0).transfer.spans().front().tag, (SpanTag{1, 1, 1}));
    }
};

const bool hasEditorTest = registerTest<EditorTest>();

} // namespace paceline

#include "editor_test.moc"
