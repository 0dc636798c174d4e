#include "ui/editor/form/field_controls.h"

#include "core/runfile/fields/field_value.h"
#include "core/support/files.h"
#include "ui/editor/form/entry_list.h"
#include "ui/editor/form/inputs.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QFileDialog>
#include <QJsonArray>
#include <QMenu>

namespace paceline {
namespace {

QString givenTextOf(const FieldPlace& place) {
    const YamlNode* given = place.given();
    if (given == nullptr) {
        return {};
    }
    QString text = given->isScalar() ? given->text : given->flowText();
    if (given->isList() && !given->children.empty() && std::ranges::all_of(given->children, [](const YamlNode& item) {
            return item.isScalar() && !item.text.contains(',');
        })) {
        QStringList items;
        std::ranges::transform(given->children, std::back_inserter(items), &YamlNode::text);
        text = items.join(", ");
    }
    return toLocale(place.field, text);
}

QString placeholderOf(const FieldPlace& place) {
    const Field& field = place.field;
    const QJsonValue value =
        place.given() == nullptr && field.fallback.isUndefined() ? place.resolved() : field.fallback;
    return value.isUndefined() && field.words.contains("off") ? "off" : toLocale(field, settingText(value));
}

/// The word that stands for a choice or a flag; a refused one as the file has it.
QString chosenWordOf(const FieldPlace& place) {
    const YamlNode* given = place.given();
    try {
        return settingText(given != nullptr ? readValue(place.field, *given) : place.resolved());
    } catch (const Failure&) {
        return given != nullptr ? given->text : QString();
    }
}

/// Relative below the run file's folder, so that the folder can be moved.
QString portablePath(const QString& path, const QString& folder) {
    if (path == folder || path.startsWith(folder + "/")) {
        return path == folder ? "." : path.sliced(folder.size() + 1);
    }
    return path.startsWith(QDir::homePath() + "/") ? "~" + path.sliced(QDir::homePath().size()) : path;
}

} // namespace

FieldControl FieldControls::make(const FieldPlace& place) {
    const Field& field = place.field;
    if (field.type == FieldType::Flag && field.words.isEmpty()) {
        return flag(place);
    }
    if (field.type == FieldType::Choice || field.type == FieldType::Flag) {
        return choice(place);
    }
    if (field.type == FieldType::Path || field.type == FieldType::HostPath) {
        return path(place);
    }
    if (field.type == FieldType::Texts && field.fallback.isArray()) {
        return ticks(place);
    }
    // Devices and the names of layers are short, and read best on one line.
    const bool longEntries = field.type == FieldType::Texts && field.key.startsWith("workload.");
    if (longEntries || field.type == FieldType::Environment || field.type == FieldType::Mapping) {
        auto* list = new EntryList(place);
        return {list, list, true, [list] { list->refresh(); }};
    }
    return typed(place);
}

FieldControl FieldControls::typed(const FieldPlace& place) {
    auto* input = new TypedInput;
    input->setUnit(fieldText(place.field.unit));
    QObject::connect(input, &TypedInput::committed, input, [&place](const QString& text) {
        const QString line = text.trimmed();
        const bool bare = place.field.type == FieldType::Texts && !line.isEmpty() && !line.startsWith('[') &&
                          !place.field.words.contains(line);
        place.document.setLocalised(place.field, place.path, bare ? "[" + line + "]" : text);
    });
    const bool wide = place.field.type == FieldType::Texts || place.field.key.endsWith("_hash") ||
                      place.field.key.endsWith("_factory");
    return {input, input, wide, [input, &place] {
                input->setPlaceholderText(placeholderOf(place));
                input->display(place.document.heldAt(place.path).value_or(givenTextOf(place)));
            }};
}

QPushButton* FieldControls::browseButton(const FieldPlace& place, const std::function<void(const QString&)>& take) {
    QPushButton* button = makeIconButton(place.theme.icon("browse"), tr("Browse for %1").arg(place.label()), "browse");
    const auto ask = [button, &place, take](bool folder) {
        const QString home = QFileInfo(place.document.config().path).absolutePath();
        const QString start = resolvePath(place.given() != nullptr ? place.given()->text : QString(), home);
        const QString path = folder ? QFileDialog::getExistingDirectory(button, place.label(), start)
                                    : QFileDialog::getOpenFileName(button, place.label(), start);
        if (!path.isEmpty()) {
            take(portablePath(path, home));
        }
    };
    const QString& key = place.field.key;
    if (key.endsWith("root")) {
        auto* menu = new QMenu(button);
        menu->addAction(tr("Choose a folder…"), button, [ask] { ask(true); });
        menu->addAction(tr("Choose a file…"), button, [ask] { ask(false); });
        button->setMenu(menu);
    } else {
        QObject::connect(button, &QPushButton::clicked, button,
                         [ask, folder = key.endsWith("dir") || key.endsWith("roots")] { ask(folder); });
    }
    return button;
}

FieldControl FieldControls::path(const FieldPlace& place) {
    const FieldControl line = typed(place);
    QPushButton* browse = browseButton(place, [&place](const QString& path) { place.set(path); });
    auto* both = new QWidget;
    auto* row = new QHBoxLayout(both);
    row->setContentsMargins({});
    row->setSpacing(4);
    row->addWidget(line.widget, 1);
    row->addWidget(browse);
    return {both, line.input, true, [line, browse, &place] {
                line.refresh();
                const YamlNode* ssh =
                    place.document.config().root.find(place.path.first(place.path.size() - 1) << "ssh");
                browse->setVisible(ssh == nullptr); // Another machine's folders can't be shown.
            }};
}

FieldControl FieldControls::flag(const FieldPlace& place) {
    auto* input = new SwitchInput(place.theme);
    QObject::connect(input, &QCheckBox::clicked, input, [&place](bool on) { place.set(on ? "true" : "false"); });
    return {input, input, false, [input, &place] { input->setChecked(chosenWordOf(place) == "true"); }};
}

FieldControl FieldControls::choice(const FieldPlace& place) {
    constexpr qsizetype mostSegmentLetters = 16;
    const bool isFlag = place.field.type == FieldType::Flag;
    const QStringList words = place.field.words + (isFlag ? QStringList{"true", "false"} : QStringList());
    if (words.size() <= 3 && words.join("").size() <= mostSegmentLetters) {
        auto* input = new OneOfInput;
        for (const QString& word : words) {
            input->add(word, word == "true" ? tr("on") : word == "false" ? tr("off") : word);
        }
        QObject::connect(input, &OneOfInput::chosen, input, [&place](const QString& word) { place.set(word); });
        return {input, input, false, [input, &place] { input->display(chosenWordOf(place)); }};
    }
    auto* input = new ChoiceInput;
    input->addItems(words);
    QObject::connect(input, &QComboBox::textActivated, input, [&place](const QString& word) { place.set(word); });
    return {input, input, false, [input, &place] {
                input->setPlaceholderText(chosenWordOf(place));
                input->setCurrentIndex(input->findText(chosenWordOf(place)));
            }};
}

/// Some of the words that the default lists.
FieldControl FieldControls::ticks(const FieldPlace& place) {
    auto* all = new QWidget;
    auto* row = new QHBoxLayout(all);
    row->setContentsMargins({});
    row->setSpacing(16);
    for (const QJsonValue word : place.field.fallback.toArray()) {
        auto* box = new SwitchInput(place.theme);
        box->setText(word.toString());
        row->addWidget(box);
        QObject::connect(box, &QCheckBox::clicked, all, [all, &place] {
            QStringList words;
            for (const QCheckBox* one : all->findChildren<QCheckBox*>()) {
                words += one->isChecked() ? QStringList{one->text()} : QStringList();
            }
            place.set("[" + words.join(", ") + "]");
        });
    }
    row->addStretch();
    all->setFocusProxy(all->findChild<QCheckBox*>());
    return {all, all, true, [all, &place] {
                for (QCheckBox* box : all->findChildren<QCheckBox*>()) {
                    box->setChecked(place.resolved().toArray().contains(box->text()));
                }
            }};
}

} // namespace paceline
