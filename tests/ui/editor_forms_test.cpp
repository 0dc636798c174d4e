// Tests the forms of the Configure page: their controls, undo, localised numbers, and changes to the file on disk.

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "tests/ui/editor_fixture.h"

namespace paceline {

class EditorFormsTest : public EditorFixture {
    Q_OBJECT

    /// Returns a run file in which the setting is in effect.
    static QString fileThatUses(const Field& field) {
        QString text;
        if (field.key.startsWith("workload.script")) {
            text = "workload: {script: {path: train.py}}\n";
        } else if (field.key.startsWith("workload.fine_tune")) {
            text = "workload: {fine_tune: {model: a/b}}\n";
        } else if (field.key.endsWith("workload_factory") || !field.appliesTo(WorkloadKind::Model)) {
            text = "workload: {runtime: {workload_factory: \"a:B\"}}\n";
        } else {
            text = "workload: {model: {layers: [relu, gelu]}}\n";
        }
        text += "cluster: {hosts: [{name: here}]}\n";
        const Field* dependent = &field;
        while (!dependent->dependsOn.isEmpty()) {
            const KeyPath enablingKey = splitKey(dependent->dependsOn);
            text = withValue(text, enablingKey, YamlNode::scalar(dependent->enablingValues.first()));
            dependent = findField(enablingKey);
        }
        return text;
    }

    /// Changes the focused control by the keyboard.
    static void changeFocusedControl(const Field& field) {
        QWidget* input = QApplication::focusWidget();
        if (auto* line = qobject_cast<QLineEdit*>(input)) {
            line->selectAll();
            QTest::keyClicks(line, field.isText() || field.type == FieldType::Environment ? "x\r" : "7\r");
        } else if (field.type == FieldType::Layers) {
            press(Qt::Key_Delete);
        } else if (const auto* box = qobject_cast<QComboBox*>(input)) {
            press(box->currentIndex() == 0 ? Qt::Key_Down : Qt::Key_Up);
        } else if (const auto* button = qobject_cast<QAbstractButton*>(input)) {
            if (button->group() == nullptr) {
                press(Qt::Key_Space);
            } else {
                press(button == button->group()->buttons().first() ? Qt::Key_Right : Qt::Key_Left);
            }
        }
    }

    /// Changes the run file as another editor would: in place, or by renaming a new file over it.
    void saveInOtherEditor(const QString& text, bool byRename) {
        QFile file(byRename ? file_ + ".new" : file_);
        QVERIFY(file.open(QIODevice::WriteOnly) && file.write(text.toUtf8()) > 0);
        file.close();
        std::filesystem::rename(toPath(file.fileName()), toPath(file_));
    }

private Q_SLOTS:
    void everySettingHasAControlThatChangesIt() {
        for (const Field& field : fieldTable()) {
            const QString key = QString(field.key).replace("[]", "[0]");
            const auto valueInFile = [&] {
                const YamlNode* node = page().document().config().root.find(splitKey(key));
                return node != nullptr ? node->flowText() : QString();
            };
            setYaml(fileThatUses(field));
            page().reveal(key);
            const QWidget* control = window_->findChild<QWidget*>(key);
            QVERIFY2(control != nullptr && control->isVisible() && control->hasFocus(), qPrintable(key));
            QVERIFY2(!control->accessibleName().isEmpty(), qPrintable(key));
            QTRY_VERIFY2(!QApplication::focusWidget()->visibleRegion().isEmpty(), qPrintable(key));
            const QString before = valueInFile();
            changeFocusedControl(field);
            QVERIFY2(valueInFile() != before && !valueInFile().isEmpty(), qPrintable(key + "\n" + yaml()));
        }
    }

    void formsUndoAndProblemsLeadToTheirFields() {
        const QString original = yaml();
        type("training.epochs", "9");
        QTest::keyClicks(&child("training.epochs"), "9"); // This is not committed yet.
        press(Qt::Key_Z, Qt::ControlModifier);
        QCOMPARE(child<QLineEdit>("training.epochs").text(), "9");
        click("undo");
        QCOMPARE(yaml(), original);
        QVERIFY(!child("undo").isEnabled());
        press(Qt::Key_Z, Qt::ControlModifier | Qt::ShiftModifier);
        QCOMPARE(setting("training.epochs"), 9);
        click("redo");
        QCOMPARE(setting("training.epochs"), 99);

        setYaml(QString(original)
                    .replace("out_features: 128", "out_features: 0")
                    .replace("ddp:", "ddp:\n  snapshot_timeout: 0") +
                "mistake: 1\n");
        QVERIFY(bannerText("problems").startsWith("3 problems"));
        for (const QString focus : {"workload.model.layers[7].out_features", "ddp.snapshot_timeout", "yaml"}) {
            child("problems").findChild<QPushButton*>()->click();
            QCOMPARE(QApplication::focusWidget()->objectName(), focus);
        }
        QCOMPARE(child<QLabel>("ddp.snapshot_timeout.help").text(),
                 "Must be a number above 0, not '0'. The default is 5.");
        page().reveal("training.optimizer.betas"); // It has no effect under sgd.
        QVERIFY(child("training.optimizer.type").hasFocus());
    }

    void numbersAreTypedAndShownInTheLocale() {
        const auto restore = qScopeGuard([] { QLocale::setDefault(QLocale::c()); });
        QLocale::setDefault(QLocale("de_DE"));
        const QString original = yaml();
        page().config();
        QCOMPARE(child<QLineEdit>("training.lr").text(), "0,05");
        type("training.lr", "1.000");
        QCOMPARE(child<QLabel>("training.lr.help").text(), "'1.000' could be 1 or 1000. Write the one that you mean.");
        QVERIFY(yaml() == original && !child("launch").isEnabled());
        click("undo");
        QVERIFY(child<QLineEdit>("training.lr").text() == "0,05" && child("launch").isEnabled());
        type("training.lr", "1.000,5");
        type("ddp.partition_ratios", "1,5; 1; 0,25");
        QVERIFY2(yaml().contains("lr: 1000.5\n") && yaml().contains("partition_ratios: [1.5, 1, 0.25]"),
                 qPrintable(yaml()));
    }

    void theKindOfWorkloadItsListsAndItsMappingsAreEdited() {
        const QString original = yaml().replace("{type: flatten}", "{type: flatten}  # kept");
        setYaml(original);
        choose("workload", "script");
        choose("workload", "python");
        QVERIFY2(page().config().problems.isEmpty() && !child("workload.model.layers").isVisible(), qPrintable(yaml()));
        choose("workload", "model");
        QCOMPARE(yaml(), original);

        choose("workload", "python");
        const QString key = "workload.runtime.workload_config";
        page().reveal(key);
        for (const QString text : {"width", "64", "", "sizes", "[1, 2]", ""}) {
            QTest::keyClicks(QApplication::focusWidget(), text);
            press(Qt::Key_Tab);
        }
        type(key + "#0.key", "depth");
        QCOMPARE(jsonOf(setting(key).toString().toUtf8()), jsonOf(R"({"depth": 64, "sizes": [1, 2]})"));
        child(key).findChild<QPushButton*>("removeEntry")->click();
        QVERIFY2(yaml().contains("workload_config: {sizes: [1, 2]}"), qPrintable(yaml()));
        type(key + "#0", "128,256,512");
        QCOMPARE(jsonOf(setting(key).toString().toUtf8()), jsonOf(R"({"sizes": "128,256,512"})"));
        type("workload.runtime.env#0", "0,1"); // The value is typed before its key.
        type("workload.runtime.env#0.key", "CARDS");
        QCOMPARE(setting("workload.runtime.env.CARDS"), "0,1");

        choose("workload", "script");
        page().document().setUserValue({"workload", "script", "args"}, "--a 'b c'");
        type("workload.script.args#2", "x, \"y\" #z");
        QCOMPARE(setting("workload.script.args"), (QJsonArray{"--a", "b c", "x, \"y\" #z"}));
        type("workload.script.args#0", "");
        QCOMPARE(child<QLineEdit>("workload.script.args#0").text(), "b c");
        auto& emptied = child<QLineEdit>("workload.script.args#0");
        emptied.selectAll();
        press(Qt::Key_Delete);
        const QWidget* cross = emptied.parentWidget()->findChild<QPushButton*>("removeEntry");
        QCoreApplication::processEvents(); // This lets the layout settle.
        QTest::mouseClick(window_->windowHandle(), Qt::LeftButton, {},
                          cross->mapTo(window_.get(), cross->rect().center()));
        QCOMPARE(setting("workload.script.args"), QJsonArray{"x, \"y\" #z"});

        const QString script = QDir::homePath() + "/my train.py";
        writeFile(script, "pass\n");
        QTimer browsing;
        connect(&browsing, &QTimer::timeout, [&] {
            if (auto* dialog = qobject_cast<QFileDialog*>(QApplication::activeModalWidget())) {
                dialog->findChild<QLineEdit*>("fileNameEdit")->setText(script);
                static_cast<QDialog*>(dialog)->accept();
            }
        });
        browsing.start(20);
        QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
        child("workload.script.path").parentWidget()->findChild<QPushButton*>("browse")->click();
        QVERIFY2(yaml().contains("path: my train.py"), qPrintable(yaml()));
        choose("workload", "model");
        QVERIFY2(page().config().isValid() && yaml().contains("      - {type: flatten}\n"), qPrintable(yaml()));
    }

    void aCheckBlocksLaunching() {
        page().setChecking(true);
        QVERIFY(!child("launch").isEnabled() && !child("launchMenu").isEnabled() &&
                !child("comparePolicies").isEnabled());
        page().setChecking(false);
        QVERIFY(child("launch").isEnabled());
    }

    void aChangeOnDiskIsLoadedAndLosesNothing() {
        const QString original = yaml();
        const auto withEpochs = [&](int count) {
            return QString(original).replace("epochs: 4", QString("epochs: %1").arg(count));
        };
        for (const int count : {5, 6, 7}) {
            saveInOtherEditor(withEpochs(count), count < 7);
            QTRY_COMPARE_WITH_TIMEOUT(child<QLineEdit>("training.epochs").text(), QString::number(count), timeoutMs);
            QVERIFY(bannerText("diskNotice").isEmpty() && !page().document().text().isModified());
        }
        type("name", "mine");
        const QString mine = yaml();
        saveInOtherEditor(withEpochs(8), true);
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("diskNotice").contains("changed on disk"), timeoutMs);
        answerNextMessageBox(QMessageBox::Cancel);
        click("save");
        QVERIFY(yaml() == mine && readFile(file_) == withEpochs(8).toUtf8());
        child("diskNotice").findChild<QPushButton*>()->click();
        QVERIFY(yaml() == withEpochs(8) && bannerText("diskNotice").isEmpty());
        click("undo");
        QCOMPARE(yaml(), mine);

        const QByteArray tooLarge(1 << 24, '#');
        writeFile(file_, tooLarge);
        answerNextMessageBox(QMessageBox::Cancel);
        click("save");
        QVERIFY(page().document().diskState() == RunDocument::DiskState::Unreadable && readFile(file_) == tooLarge);

        QVERIFY(QFile::remove(file_));
        QTRY_VERIFY_WITH_TIMEOUT(bannerText("diskNotice").contains("is gone"), timeoutMs);
        click("save");
        QVERIFY(readFile(file_) == mine.toUtf8() && bannerText("diskNotice").isEmpty());
    }
};

const bool hasEditorFormsTest = registerTest<EditorFormsTest>();

} // namespace paceline

#include "editor_forms_test.moc"
