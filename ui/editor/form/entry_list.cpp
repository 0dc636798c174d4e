#include "ui/editor/form/entry_list.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "ui/editor/form/field_controls.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QJsonArray>

namespace paceline {

EntryList::EntryList(const BoundField& setting)
    : setting_(setting), layout_(new QVBoxLayout(this)),
      overflowNote_(makeLabel(tr("Further entries are in the YAML pane."), "muted")) {
    layout_->setContentsMargins({});
    layout_->setSpacing(4);
    layout_->addWidget(overflowNote_);
}

bool EntryList::isCollectionInFile() const {
    const YamlNode* node = setting_.nodeInFile();
    return node != nullptr && (isMapping() ? node->isMap() : node->isList());
}

YamlNode EntryList::entries() const {
    const YamlNode* node = setting_.nodeInFile();
    if (node != nullptr && isCollectionInFile()) {
        return *node;
    }
    YamlNode collection;
    collection.kind = isMapping() ? YamlNode::Kind::Map : YamlNode::Kind::List;
    if (node == nullptr || isMapping()) {
        return collection;
    }
    try {
        for (const QJsonValue item : readValue(setting_.field, *node).toArray()) {
            collection.children.push_back(YamlNode::scalar(item.toString()));
        }
    } catch (const Failure&) {
        collection.children.clear(); // The row shows the problem.
    }
    return collection;
}

KeyPath EntryList::entryPath(size_t index) const {
    const QString step = isMapping() ? entries().children.at(index).key : QString::number(index);
    return setting_.path + KeyPath{step};
}

QString EntryList::entryValueText(const YamlNode& entry) const {
    if (entry.isNull()) {
        return {};
    }
    if (!entry.isScalar()) {
        return entry.flowText();
    }
    if (setting_.field.type != FieldType::Mapping) {
        return entry.text;
    }
    // The values of a Mapping keep their YAML types, so quotes matter and must be shown.
    return entry.quoted ? entry.flowText() : toLocale(setting_.field, entry.text);
}

EntryList::Line EntryList::makeLine(size_t index) {
    const QString label = setting_.label();
    const size_t number = index + 1;
    Line line{.widget = new QWidget};
    auto* row = new QHBoxLayout(line.widget);
    row->setContentsMargins({});
    row->setSpacing(4);

    if (isMapping()) {
        line.keyInput = new TypedInput;
        line.keyInput->disableCommitOnPause();
        line.keyInput->setObjectName(QString("%1#%2.key").arg(setting_.key()).arg(index));
        line.keyInput->setAccessibleName(tr("Name of entry %1 of %2").arg(number).arg(label));
        line.keyInput->setPlaceholderText(tr("Add a name"));
        row->addWidget(line.keyInput, 1);
        connect(line.keyInput, &TypedInput::committed, this,
                [this, index](const QString& typed) { commitKey(index, typed); });
    }

    const auto commitThisValue = [this, index](const QString& typed) { commitValue(index, typed); };
    line.valueInput = new TypedInput;
    line.valueInput->disableCommitOnPause();
    line.valueInput->setObjectName(QString("%1#%2").arg(setting_.key()).arg(index));
    line.valueInput->setAccessibleName(tr("Entry %1 of %2").arg(number).arg(label));
    line.valueInput->setPlaceholderText(isMapping() ? tr("Value") : tr("Add an entry"));
    row->addWidget(line.valueInput, 1);
    connect(line.valueInput, &TypedInput::committed, this, commitThisValue);

    const bool listsFolders = setting_.field.key.endsWith("roots");
    if (listsFolders) {
        row->addWidget(FieldControls::makeBrowseButton(setting_, commitThisValue));
    }

    const QString removeText = tr("Remove entry %1 of %2").arg(number).arg(label);
    line.removeButton = makeIconButton(setting_.theme.icon("remove"), removeText, "removeEntry");
    QSizePolicy sizePolicy = line.removeButton->sizePolicy();
    sizePolicy.setRetainSizeWhenHidden(true); // The blank line hides the button, and must still line up with the rest.
    line.removeButton->setSizePolicy(sizePolicy);
    row->addWidget(line.removeButton);
    connect(line.removeButton, &QPushButton::clicked, this, [this, index] { removeEntry(index); });
    return line;
}

void EntryList::setLineCount(size_t count) {
    while (lines_.size() > count) {
        lines_.back().widget->hide();
        lines_.back().widget->deleteLater(); // The line's own signal may be what has removed its entry.
        lines_.pop_back();
    }
    while (lines_.size() < count) {
        const Line line = makeLine(lines_.size());
        lines_.push_back(line);
        layout_->insertWidget(layout_->indexOf(overflowNote_), line.widget);
        line.widget->show();
    }
}

void EntryList::refresh() {
    constexpr size_t maxLines = 100;
    const std::vector<YamlNode> items = entries().children;
    setLineCount(std::min(items.size() + 1, maxLines));
    for (size_t index = 0; index < lines_.size(); ++index) {
        const Line& line = lines_[index];
        const bool isBlank = index >= items.size();
        if (line.keyInput != nullptr) {
            line.keyInput->display(isBlank ? QString() : items[index].key);
        }
        if (!isBlank) {
            const YamlNode& entry = items[index];
            // The document rejects a number that is ambiguous in the user's locale. It stays in view as typed.
            const std::optional<QString> rejectedInput =
                isMapping() ? setting_.document.rejectedInputAt(setting_.path + KeyPath{entry.key}) : std::nullopt;
            line.valueInput->display(rejectedInput.value_or(entryValueText(entry)));
        } else if (!blankLineHasValue_) {
            line.valueInput->display({});
        }
        line.removeButton->setVisible(!isBlank);
    }
    overflowNote_->setVisible(items.size() >= maxLines);
    setFocusProxy(isMapping() ? lines_.front().keyInput : lines_.front().valueInput);
}

void EntryList::commitKey(size_t index, const QString& typed) {
    const YamlNode mapping = entries();
    const QString key = typed.trimmed();
    if (key.isEmpty()) {
        removeEmptiedEntry(index);
    } else if (index < mapping.children.size()) {
        setting_.document.edit([&](const QString& text) { return withKey(text, entryPath(index), key); });
    } else if (mapping.child(key) != nullptr) {
        Q_EMIT setting_.document.editFailed(tr("There is an entry '%1' already. Choose another name.").arg(key));
    } else {
        // This adds the entry with an empty value, and then commits the value that was typed first, if any.
        const QString typedValue = lines_[index].valueInput->text();
        blankLineHasValue_ = false;
        YamlNode entry = YamlNode::scalar({});
        entry.key = key;
        writeEntry(entry, index);
        if (!typedValue.isEmpty()) {
            lines_[index].valueInput->setText(typedValue);
            commitValue(index, typedValue);
        }
    }
}

void EntryList::commitValue(size_t index, const QString& typed) {
    const std::vector<YamlNode> items = entries().children;
    if (!isMapping()) {
        const QString text = setting_.field.isArgumentList ? typed : typed.trimmed();
        if (text.isEmpty()) {
            removeEmptiedEntry(index);
        } else {
            writeEntry(YamlNode::scalar(text), std::min(index, items.size()));
        }
    } else if (index >= items.size()) {
        blankLineHasValue_ = !typed.isEmpty();
    } else if (setting_.field.type == FieldType::Mapping && !typed.trimmed().isEmpty()) {
        setting_.document.setLocalizedValue(setting_.field, entryPath(index), typed);
    } else {
        YamlNode entry = YamlNode::scalar(typed);
        entry.key = items[index].key;
        writeEntry(entry, index);
    }
}

void EntryList::writeEntry(const YamlNode& entry, size_t index) {
    const KeyPath step = {isMapping() ? entry.key : QString::number(index)};
    const bool editsEntryAlone = isCollectionInFile();
    YamlNode collection = entries();
    collection.set(step, entry);
    setting_.document.edit([&](const QString& text) {
        return editsEntryAlone ? withValue(text, setting_.path + step, entry)
                               : withValue(text, setting_.path, collection);
    });
}

void EntryList::removeEmptiedEntry(size_t index) {
    // An input also commits when a press on a remove button takes its focus. If its entry were removed then, another
    // entry would slide under that button before the click ends, and be removed too.
    const auto isRemoveButtonPressed = [](const Line& line) {
        return line.removeButton->hasFocus() && QApplication::mouseButtons().testFlag(Qt::LeftButton);
    };
    if (std::ranges::none_of(lines_, isRemoveButtonPressed)) {
        removeEntry(index);
    }
}

void EntryList::removeEntry(size_t index) {
    YamlNode collection = entries();
    if (index >= collection.children.size()) {
        return;
    }
    const KeyPath path = entryPath(index);
    const bool editsEntryAlone = isCollectionInFile();
    collection.remove({path.last()});
    blankLineHasValue_ = false;
    setting_.document.edit([&](const QString& text) {
        if (collection.children.empty()) {
            return withoutValue(text, setting_.path);
        }
        return editsEntryAlone ? withoutValue(text, path) : withValue(text, setting_.path, collection);
    });
}

} // namespace paceline
