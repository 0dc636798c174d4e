#include "ui/shared/run_document.h"

#include "core/runfile/fields/field_value.h"
#include "core/runfile/yaml/yaml_edit.h"
#include "core/support/files.h"
#include "core/support/wording.h"
#include "ui/shared/locale_numbers.h"

#include <QPlainTextDocumentLayout>
#include <QTextCursor>

namespace paceline {
namespace {

/// Unlike toPlainText(), this leaves non-breaking spaces as they are.
QString exactTextOf(const QTextDocument& document) {
    return document.toRawText().replace(QChar::ParagraphSeparator, '\n').replace(QChar::LineSeparator, '\n');
}

} // namespace

RunDocument::RunDocument() {
    text_.setDocumentLayout(new QPlainTextDocumentLayout(&text_));
    pause_.setSingleShot(true);
    pause_.setInterval(200);
    connect(&text_, &QTextDocument::contentsChanged, &pause_, qOverload<>(&QTimer::start));
    connect(&pause_, &QTimer::timeout, this, &RunDocument::check);
    connect(&watch_, &FileWatch::stirred, this, &RunDocument::lookAtDisk);
}

void RunDocument::open(const QString& path) {
    const DecodedText file = readRunFile(path);
    format_ = file.format;
    config_.path = path;
    saved_ = file.text;
    disk_ = Disk::Same;
    held_.clear();
    watch_.watch(path);
    text_.setPlainText(file.text);
    text_.setModified(false);
    check();
}

void RunDocument::saveAs(const QString& path) {
    writeFile(path, encodeText(exactTextOf(text_), format_));
    config_.path = path;
    saved_ = exactTextOf(text_);
    disk_ = Disk::Same;
    watch_.watch(path);
    text_.setModified(false);
    check();
}

void RunDocument::check() {
    pause_.stop();
    if (isOpen()) {
        config_ = readRunConfig(exactTextOf(text_), config_.path);
        addHeldProblems();
        Q_EMIT checked();
    }
}

std::optional<Problem> RunDocument::problemAt(const QString& key) const {
    std::optional<Problem> found;
    for (const Problem& problem : config_.problems) {
        const bool here = problem.key == key || problem.key.startsWith(key + ".");
        if (here && (!found || (found->warning && !problem.warning))) {
            found = problem;
        }
    }
    return found;
}

void RunDocument::edit(const std::function<QString(const QString&)>& change) {
    const QString before = exactTextOf(text_);
    QString after;
    try {
        after = change(before);
    } catch (const Failure& failure) {
        Q_EMIT editFailed(wording(failure.reason()));
        return;
    }
    if (after == before) {
        return;
    }
    // Only what differs is replaced, so the pane keeps its place.
    const qsizetype head = std::ranges::mismatch(before, after).in1 - before.begin();
    const qsizetype tail =
        std::mismatch(before.rbegin(), before.rend() - head, after.crbegin(), after.crend() - head).first -
        before.rbegin();
    QTextCursor cursor(&text_);
    cursor.beginEditBlock();
    cursor.setPosition(static_cast<int>(head));
    cursor.setPosition(static_cast<int>(before.size() - tail), QTextCursor::KeepAnchor);
    cursor.insertText(after.sliced(head, after.size() - head - tail));
    cursor.endEditBlock();
    Q_EMIT editedAt(static_cast<int>(head));
    check();
}

void RunDocument::setTyped(const KeyPath& path, const QString& typed) {
    // What can't be read goes in as text, so that it is reported beside its field like any other wrong value.
    YamlNode value = YamlNode::scalar(typed);
    try {
        value = typedValue(path, typed);
    } catch (const Failure&) {
        value.quoted = true;
    }
    edit([&](const QString& text) {
        return typed.trimmed().isEmpty() ? withoutValue(text, path) : withValue(text, path, value);
    });
}

void RunDocument::setLocalised(const Field& field, const KeyPath& path, const QString& typed) {
    QString plain;
    try {
        plain = fromLocale(field, typed);
    } catch (const Failure& failure) {
        held_[path] = {typed, failure.reason(), valueTextAt(path)};
        check();
        return;
    }
    const bool wasHeld = held_.remove(path) > 0;
    setTyped(path, plain);
    if (wasHeld) {
        check();
    }
}

std::optional<QString> RunDocument::heldAt(const KeyPath& path) const {
    return held_.contains(path) ? std::optional(held_[path].typed) : std::nullopt;
}

QString RunDocument::valueTextAt(const KeyPath& path) const {
    const YamlNode* node = config_.root.find(path);
    return node != nullptr ? node->flowText() : QString();
}

void RunDocument::addHeldProblems() {
    held_.removeIf([this](const auto& held) { return held.value().value != valueTextAt(held.key()); });
    for (auto held = held_.cbegin(); held != held_.cend(); ++held) {
        config_.problems.prepend({joinKey(held.key()), 0, held->reason});
    }
}

void RunDocument::undo() {
    Q_EMIT settling();
    held_.isEmpty() ? text_.undo() : held_.clear();
    check();
}

void RunDocument::redo() {
    Q_EMIT settling();
    text_.redo();
    check();
}

void RunDocument::lookAtDisk() {
    const Disk before = disk_;
    try {
        const QString text = readRunFile(config_.path).text;
        disk_ = text == saved_ ? Disk::Same : Disk::Changed;
        if (disk_ == Disk::Changed) {
            Q_EMIT settling();
            if (!text_.isModified() || text == exactTextOf(text_)) {
                reload();
            }
        }
    } catch (const Failure&) {
        disk_ = Disk::Unreadable;
    }
    if (disk_ != before) {
        check();
    }
}

void RunDocument::reload() {
    try {
        const DecodedText file = readRunFile(config_.path);
        Q_EMIT settling();
        format_ = file.format;
        saved_ = file.text;
        disk_ = Disk::Same;
        edit([&](const QString&) { return file.text; });
        text_.setModified(false);
    } catch (const Failure&) {
        disk_ = Disk::Unreadable;
    }
    check();
}

} // namespace paceline
