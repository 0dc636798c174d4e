#include "ui/editor/form/entry_list.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "ui/editor/form/field_controls.h"
#include "ui/shared/locale_numbers.h"
#include "ui/widgets/parts.h"

#include <QApplication>
#include <QJsonArray>

namespace paceline {
namespace {

constexpr size_t mostEntryLines = 100;

} // namespace

EntryList::EntryList(const FieldPlace& place)
    : place_(place), layout_(new QVBoxLayout(this)),
      more_(makeLabel(tr("Further entries are in the YAML pane."), "muted")) {
    layout_->setContentsMargins({});
    layout_->setSpacing(4);
    layout_->addWidget(more_);
}

YamlNode EntryList::entries() const {
    const YamlNode* given = place_.given();
    if (given != nullptr && (isMapping() ? given->isMap() : given->isList())) {
        return *given;
    }
    YamlNode all;
    all.kind = isMapping() ? YamlNode::Kind::Map : YamlNode::Kind::List;
    try {
        for (const QJsonValue item :
             given != nullptr && !isMapping() ? readValue(place_.field, *given).toArray() : QJsonArray()) {
            all.children.push_back(YamlNode::scalar(item.toString()));
        }
    } catch (const Failure&) {
        all.children.clear(); // The row shows the problem.
    }
    return all;
}

KeyPath EntryList::pathOf(size_t index) const {
    return KeyPath(place_.path) << (isMapping() ? entries().children.at(index).key : QString::number(index));
}

QString EntryList::textOf(const YamlNode& value) const {
    if (value.isNull()) {
        return {};
    }
    if (place_.field.type != FieldType::Mapping) {
        return value.isScalar() ? value.text : value.flowText();
    }
    return !value.isScalar() || value.quoted ? value.flowText() : toLocale(place_.field, value.text);
}

EntryList::Line EntryList::makeLine(size_t index) {
    const QString label = place_.label();
    const Line line{new QWidget, isMapping() ? new TypedInput : nullptr, new TypedInput,
                    makeIconButton(place_.theme.icon("remove"), tr("Remove entry %1 of %2").arg(index + 1).arg(label),
                                   "removeEntry")};
    auto* row = new QHBoxLayout(line.widget);
    row->setContentsMargins({});
    row->setSpacing(4);
    if (line.key != nullptr) {
        line.key->waitForTheEnd();
        line.key->setObjectName(QString("%1#%2.key").arg(place_.key()).arg(index));
        line.key->setAccessibleName(tr("Name of entry %1 of %2").arg(index + 1).arg(label));
        line.key->setPlaceholderText(tr("Add a name"));
        row->addWidget(line.key, 1);
        connect(line.key, &TypedInput::committed, this, [this, index](const QString& key) { setKey(index, key); });
    }
    line.value->waitForTheEnd();
    line.value->setObjectName(QString("%1#%2").arg(place_.key()).arg(index));
    line.value->setAccessibleName(tr("Entry %1 of %2").arg(index + 1).arg(label));
    line.value->setPlaceholderText(isMapping() ? tr("Value") : tr("Add an entry"));
    row->addWidget(line.value, 1);
    if (place_.field.key.endsWith("roots")) {
        row->addWidget(
            FieldControls::browseButton(place_, [this, index](const QString& path) { setValue(index, path); }));
    }
    QSizePolicy keepsItsRoom = line.remove->sizePolicy();
    keepsItsRoom.setRetainSizeWhenHidden(true);
    line.remove->setSizePolicy(keepsItsRoom);
    row->addWidget(line.remove);
    connect(line.value, &TypedInput::committed, this, [this, index](const QString& text) { setValue(index, text); });
    connect(line.remove, &QPushButton::clicked, this, [this, index] { remove(index); });
    return line;
}

void EntryList::refresh() {
    const std::vector<YamlNode> all = entries().children;
    const size_t wanted = std::min(all.size() + 1, mostEntryLines);
    for (; lines_.size() > wanted; lines_.pop_back()) {
        lines_.back().widget->hide();
        lines_.back().widget->deleteLater();
    }
    while (lines_.size() < wanted) {
        layout_->insertWidget(layout_->count() - 1, lines_.emplace_back(makeLine(lines_.size())).widget);
        lines_.back().widget->show();
    }
    for (size_t index = 0; index < lines_.size(); ++index) {
        const Line& line = lines_[index];
        const bool used = index < all.size();
        const std::optional<QString> held =
            used && isMapping() ? place_.document.heldAt(KeyPath(place_.path) << all[index].key) : std::nullopt;
        if (line.key != nullptr) {
            line.key->display(used ? all[index].key : QString());
        }
        if (used || !valueWaits_) {
            line.value->display(held.value_or(used ? textOf(all[index]) : QString()));
        }
        line.remove->setVisible(used);
    }
    more_->setVisible(all.size() >= mostEntryLines);
    setFocusProxy(isMapping() ? lines_.front().key : lines_.front().value);
}

void EntryList::setKey(size_t index, const QString& key) {
    const YamlNode all = entries();
    const QString name = key.trimmed();
    if (name.isEmpty()) {
        removeEmptied(index);
    } else if (index < all.children.size()) {
        place_.document.edit([&](const QString& text) { return withKey(text, pathOf(index), name); });
    } else if (all.child(name) != nullptr) {
        Q_EMIT place_.document.editFailed(tr("There is an entry '%1' already. Choose another name.").arg(name));
    } else {
        const QString value = lines_[index].value->text();
        valueWaits_ = false;
        YamlNode entry = YamlNode::scalar({});
        entry.key = name;
        store(entry, index);
        if (!value.isEmpty()) {
            lines_[index].value->setText(value);
            setValue(index, value);
        }
    }
}

void EntryList::setValue(size_t index, const QString& typed) {
    const YamlNode all = entries();
    YamlNode entry = YamlNode::scalar(place_.field.verbatim || isMapping() ? typed : typed.trimmed());
    if (!isMapping()) {
        entry.text.isEmpty() ? removeEmptied(index) : store(entry, std::min(index, all.children.size()));
    } else if (index >= all.children.size()) {
        valueWaits_ = !typed.isEmpty();
    } else if (place_.field.type == FieldType::Mapping && !typed.trimmed().isEmpty()) {
        place_.document.setLocalised(place_.field, pathOf(index), typed);
    } else {
        entry.key = all.children[index].key;
        store(entry, index);
    }
}

/// The entry alone where the file has a collection to put it in, so that the others keep their comments.
void EntryList::store(const YamlNode& entry, size_t index) {
    YamlNode all = entries();
    const KeyPath step = {isMapping() ? entry.key : QString::number(index)};
    const bool collected = place_.given() != nullptr && place_.given()->kind == all.kind;
    all.set(step, entry);
    place_.document.edit([&](const QString& text) {
        return collected ? withValue(text, place_.path + step, entry) : withValue(text, place_.path, all);
    });
}

/// Not if it was left by a press on a remove button, under which another entry would slide before the click ends.
void EntryList::removeEmptied(size_t index) {
    const auto isPressed = [](const Line& line) {
        return line.remove->hasFocus() && QApplication::mouseButtons().testFlag(Qt::LeftButton);
    };
    if (std::ranges::none_of(lines_, isPressed)) {
        remove(index);
    }
}

void EntryList::remove(size_t index) {
    YamlNode all = entries();
    if (index >= all.children.size()) {
        return;
    }
    const KeyPath path = pathOf(index);
    const bool collected = place_.given()->kind == all.kind;
    all.remove({path.last()});
    valueWaits_ = false;
    place_.document.edit([&](const QString& text) {
        return all.children.empty() ? withoutValue(text, place_.path)
               : collected          ? withoutValue(text, path)
                                    : withValue(text, place_.path, all);
    });
}

} // namespace paceline
