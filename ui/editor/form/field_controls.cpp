#include "ui/editor/form/field_controls.h"

#include "core/runfile/fields/field_value.h"
#include "core/support/files.h"
#include "ui/editor/form/entry_list.h"
#include "ui/editor/form/inputs.h"
#include "ui/editor/form/workload_kind.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QJsonArray>
#include <QMenu>

namespace paceline {
namespace {

/// Whether the node is a list that can be written as `a, b, c` and read back unchanged.
bool needsNoBrackets(const YamlNode& node) {
    const auto isSimple = [](const YamlNode& item) { return item.isScalar() && !item.text.contains(','); };
    return node.isList() && !node.children.empty() && std::ranges::all_of(node.children, isSimple);
}

/// The file's value on one line, with its numbers in the user's locale. It is empty if the file has none.
QString textInFile(const BoundField& setting) {
    const YamlNode* node = setting.nodeInFile();
    if (node == nullptr) {
        return {};
    }
    if (!needsNoBrackets(*node)) {
        return toLocale(setting.field, node->isScalar() ? node->text : node->flowText());
    }
    QStringList items;
    for (const YamlNode& item : node->children) {
        items << item.text;
    }
    return toLocale(setting.field, items.join(", "));
}

/// The grey text of an empty input, which is the value that applies if the file has none.
QString defaultPlaceholder(const BoundField& setting) {
    const Field& field = setting.field;
    // Some defaults aren't in the field table, since validation derives them from other settings.
    const bool isDerived = setting.nodeInFile() == nullptr && field.defaultValue.isUndefined();
    const QJsonValue value = isDerived ? setting.effectiveValue() : defaultOf(field, setting.document.config());
    if (value.isUndefined() && field.words.contains("off")) {
        return "off";
    }
    return toLocale(field, settingText(value));
}

/// The current value of a choice or a flag as a word. An invalid value is returned as the file has it.
QString currentChoiceWord(const BoundField& setting) {
    const YamlNode* node = setting.nodeInFile();
    if (node == nullptr) {
        return settingText(setting.effectiveValue());
    }
    try {
        return settingText(readValue(setting.field, *node));
    } catch (const Failure&) {
        return node->text;
    }
}

/// Makes a path relative if it lies in the run file's folder, so that the folder can be moved. Elsewhere in the home
/// folder, the result begins with ~.
QString portablePath(const QString& path, const QString& runFileFolder) {
    if (path == runFileFolder) {
        return ".";
    }
    if (path.startsWith(runFileFolder + "/")) {
        return path.sliced(runFileFolder.size() + 1);
    }
    return path.startsWith(QDir::homePath() + "/") ? "~" + path.sliced(QDir::homePath().size()) : path;
}

} // namespace

FieldControl FieldControls::make(const BoundField& setting) {
    const Field& field = setting.field;
    if (field.type == FieldType::Flag && field.words.isEmpty()) {
        return makeSwitch(setting);
    }
    if (field.type == FieldType::Choice || field.type == FieldType::Flag) {
        return makeChoice(setting);
    }
    const bool mayNameFolder = field.key == "workload.fine_tune.model";
    if (field.type == FieldType::Path || field.type == FieldType::HostPath || mayNameFolder) {
        return makePathInput(setting);
    }
    if (field.type == FieldType::Texts && field.defaultValue.isArray()) {
        return makeSwitchRow(setting);
    }
    // The other lists of texts name devices or layers. Those names are short, and read best on one line.
    const bool hasLongEntries = field.type == FieldType::Texts && field.key.startsWith("workload.");
    if (hasLongEntries || field.type == FieldType::Environment || field.type == FieldType::Mapping) {
        auto* list = new EntryList(setting);
        return {.widget = list, .input = list, .isWide = true, .refresh = [list] { list->refresh(); }};
    }
    return makeTextInput(setting);
}

FieldControl FieldControls::makeTextInput(const BoundField& setting) {
    const Field& field = setting.field;
    auto* input = new TypedInput;
    input->setUnit(fieldText(field.unit));
    QObject::connect(input, &TypedInput::committed, input, [&setting](const QString& text) {
        const QString line = text.trimmed();
        const bool isListWithoutBrackets = setting.field.type == FieldType::Texts && !line.isEmpty() &&
                                           !line.startsWith('[') && !setting.field.words.contains(line);
        setting.document.setLocalizedValue(setting.field, setting.path,
                                           isListWithoutBrackets ? "[" + line + "]" : text);
    });
    const auto refresh = [input, &setting] {
        input->setPlaceholderText(defaultPlaceholder(setting));
        input->display(setting.document.rejectedInputAt(setting.path).value_or(textInFile(setting)));
    };
    const bool isWide = field.type == FieldType::Texts || field.key.endsWith("_hash") ||
                        field.key.endsWith("_factory") || field.key.endsWith("_template");
    return {.widget = input, .input = input, .isWide = isWide, .refresh = refresh};
}

QPushButton* FieldControls::makeBrowseButton(const BoundField& setting,
                                             const std::function<void(const QString&)>& onChosen) {
    QPushButton* button =
        makeIconButton(setting.theme.icon("browse"), tr("Browse for %1").arg(setting.label()), "browse");
    const auto browse = [button, &setting, onChosen](bool wantsFolder) {
        const QString runFileFolder = QFileInfo(setting.document.config().path).absolutePath();
        const YamlNode* node = setting.nodeInFile();
        const QString start = resolvePath(node != nullptr ? node->text : QString(), runFileFolder);
        const QString path = wantsFolder ? QFileDialog::getExistingDirectory(button, setting.label(), start)
                                         : QFileDialog::getOpenFileName(button, setting.label(), start);
        if (!path.isEmpty()) {
            onChosen(portablePath(path, runFileFolder));
        }
    };
    const QString& key = setting.field.key;
    if (key.endsWith("root")) { // The root of a data set is either a folder or a single file.
        auto* menu = new QMenu(button);
        menu->addAction(tr("Choose a folder…"), button, [browse] { browse(/*wantsFolder=*/true); });
        menu->addAction(tr("Choose a file…"), button, [browse] { browse(/*wantsFolder=*/false); });
        button->setMenu(menu);
    } else {
        const bool wantsFolder = key.endsWith("dir") || key.endsWith("roots") || key.endsWith("model");
        QObject::connect(button, &QPushButton::clicked, button, [browse, wantsFolder] { browse(wantsFolder); });
    }
    return button;
}

FieldControl FieldControls::makePathInput(const BoundField& setting) {
    const FieldControl textInput = makeTextInput(setting);
    QPushButton* browseButton = makeBrowseButton(setting, [&setting](const QString& path) { setting.write(path); });
    auto* container = new QWidget;
    auto* row = new QHBoxLayout(container);
    row->setContentsMargins({});
    row->setSpacing(4);
    row->addWidget(textInput.widget, 1);
    row->addWidget(browseButton);
    const auto refresh = [textInput, browseButton, &setting] {
        textInput.refresh();
        // A setting with an `ssh` beside it belongs to a remote host, whose folders the file dialog can't show.
        KeyPath sshPath = setting.path;
        sshPath.last() = "ssh";
        browseButton->setVisible(setting.document.config().root.find(sshPath) == nullptr);
    };
    return {.widget = container, .input = textInput.input, .isWide = true, .refresh = refresh};
}

FieldControl FieldControls::makeSwitch(const BoundField& setting) {
    auto* input = new SwitchInput(setting.theme);
    QObject::connect(input, &QCheckBox::clicked, input,
                     [&setting](bool isOn) { setting.write(isOn ? "true" : "false"); });
    const auto refresh = [input, &setting] { input->setChecked(currentChoiceWord(setting) == "true"); };
    return {.widget = input, .input = input, .refresh = refresh};
}

QString FieldControls::choiceCaption(const QString& word) {
    if (word == "true") {
        return tr("on");
    }
    return word == "false" ? tr("off") : word;
}

FieldControl FieldControls::makeChoice(const BoundField& setting) {
    constexpr qsizetype maxSegments = 3;
    constexpr qsizetype maxSegmentLetters = 16; // This counts the letters of all segments together.
    QStringList words = setting.field.words;
    if (setting.field.type == FieldType::Flag) {
        words << "true" << "false";
    }
    const auto writeWord = [&setting](const QString& word) { setting.write(word); };

    if (words.size() <= maxSegments && words.join("").size() <= maxSegmentLetters) {
        auto* segments = new OneOfInput;
        for (const QString& word : words) {
            segments->addSegment(word, choiceCaption(word));
        }
        QObject::connect(segments, &OneOfInput::chosen, segments, writeWord);
        const auto refresh = [segments, &setting] { segments->display(currentChoiceWord(setting)); };
        return {.widget = segments, .input = segments, .refresh = refresh};
    }

    auto* comboBox = new ChoiceInput;
    comboBox->addItems(words);
    QObject::connect(comboBox, &QComboBox::textActivated, comboBox, writeWord);
    const auto refresh = [comboBox, &setting] {
        const QString word = currentChoiceWord(setting);
        comboBox->setPlaceholderText(word); // An invalid word is not in the list, and shows as the placeholder.
        comboBox->setCurrentIndex(comboBox->findText(word));
    };
    return {.widget = comboBox, .input = comboBox, .refresh = refresh};
}

FieldControl FieldControls::makeSwitchRow(const BoundField& setting) {
    auto* container = new QWidget;
    const auto writeCheckedWords = [container, &setting] {
        QStringList words;
        for (const QCheckBox* box : container->findChildren<QCheckBox*>()) {
            if (box->isChecked()) {
                words << box->text();
            }
        }
        setting.write("[" + words.join(", ") + "]");
    };
    auto* row = new QHBoxLayout(container);
    row->setContentsMargins({});
    row->setSpacing(16);
    for (const QJsonValue word : setting.field.defaultValue.toArray()) {
        auto* box = new SwitchInput(setting.theme);
        box->setText(word.toString());
        row->addWidget(box);
        QObject::connect(box, &QCheckBox::clicked, container, writeCheckedWords);
    }
    row->addStretch();
    container->setFocusProxy(container->findChild<QCheckBox*>());
    const auto refresh = [container, &setting] {
        const QJsonArray words = setting.effectiveValue().toArray();
        for (QCheckBox* box : container->findChildren<QCheckBox*>()) {
            box->setChecked(words.contains(box->text()));
        }
    };
    return {.widget = container, .input = container, .isWide = true, .refresh = refresh};
}

} // namespace paceline
