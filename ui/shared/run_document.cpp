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
    checkDelay_.setSingleShot(true);
    checkDelay_.setInterval(std::chrono::milliseconds(200));
    connect(&text_, &QTextDocument::contentsChanged, &checkDelay_, qOverload<>(&QTimer::start));
    connect(&checkDelay_, &QTimer::timeout, this, &RunDocument::check);
    connect(&fileWatch_, &FileWatch::mayHaveChanged, this, &RunDocument::checkDisk);
}

void RunDocument::open(const QString& path) {
    const DecodedText file = readRunFile(path);
    format_ = file.format;
    config_.path = path;
    savedText_ = file.text;
    diskState_ = DiskState::Same;
    rejectedInputs_.clear();
    fileWatch_.watch(path);
    text_.setPlainText(file.text);
    text_.setModified(false);
    check();
}

void RunDocument::saveAs(const QString& path) {
    writeFile(path, encodeText(exactTextOf(text_), format_));
    config_.path = path;
    savedText_ = exactTextOf(text_);
    diskState_ = DiskState::Same;
    fileWatch_.watch(path);
    text_.setModified(false);
    check();
}

void RunDocument::check() {
    checkDelay_.stop();
    if (!isOpen()) {
        return;
    }
    config_ = readRunConfig(exactTextOf(text_), config_.path);
    dropOutdatedRejectedInputs();
    for (auto input = rejectedInputs_.cbegin(); input != rejectedInputs_.cend(); ++input) {
        config_.problems.prepend({.key = joinKey(input.key()), .message = input->reason});
    }
    Q_EMIT checked();
}

std::optional<Problem> RunDocument::problemAt(const QString& key) const {
    std::optional<Problem> found;
    for (const Problem& problem : config_.problems) {
        const bool isAtOrBelowKey = problem.key == key || problem.key.startsWith(key + ".");
        const bool isWorstSoFar = !found || (found->warning && !problem.warning);
        if (isAtOrBelowKey && isWorstSoFar) {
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
    // Only the text between the common prefix and the common suffix is replaced, so that the YAML pane keeps its cursor
    // and its scroll position.
    const qsizetype prefixLength = std::ranges::mismatch(before, after).in1 - before.begin();
    const auto lastDifference =
        std::mismatch(before.rbegin(), before.rend() - prefixLength, after.crbegin(), after.crend() - prefixLength);
    const qsizetype suffixLength = lastDifference.first - before.rbegin();
    QTextCursor cursor(&text_);
    cursor.beginEditBlock();
    cursor.setPosition(static_cast<int>(prefixLength));
    cursor.setPosition(static_cast<int>(before.size() - suffixLength), QTextCursor::KeepAnchor);
    cursor.insertText(after.sliced(prefixLength, after.size() - prefixLength - suffixLength));
    cursor.endEditBlock();
    Q_EMIT editedAt(static_cast<int>(prefixLength));
    check();
}

void RunDocument::setUserValue(const KeyPath& path, const QString& typed) {
    // A value that can't be parsed is stored as a quoted string. Validation then reports it beside its field, like any
    // other wrong value.
    YamlNode value = YamlNode::scalar(typed);
    try {
        value = parseUserValue(path, typed);
    } catch (const Failure&) {
        value.quoted = true;
    }
    edit([&](const QString& text) {
        return typed.trimmed().isEmpty() ? withoutValue(text, path) : withValue(text, path, value);
    });
}

void RunDocument::setLocalizedValue(const Field& field, const KeyPath& path, const QString& typed) {
    QString plain;
    try {
        plain = fromLocale(field, typed);
    } catch (const Failure& failure) {
        rejectedInputs_[path] = {.typed = typed, .reason = failure.reason(), .settingValue = valueTextAt(path)};
        check();
        return;
    }
    const bool hadRejectedInput = rejectedInputs_.remove(path) > 0;
    setUserValue(path, plain);
    if (hadRejectedInput) {
        check();
    }
}

std::optional<QString> RunDocument::rejectedInputAt(const KeyPath& path) const {
    return rejectedInputs_.contains(path) ? std::optional(rejectedInputs_[path].typed) : std::nullopt;
}

QString RunDocument::valueTextAt(const KeyPath& path) const {
    const YamlNode* node = config_.root.find(path);
    return node != nullptr ? node->flowText() : QString();
}

/// A rejected input is outdated once its setting has been changed in another way, such as in the YAML pane.
void RunDocument::dropOutdatedRejectedInputs() {
    rejectedInputs_.removeIf(
        [this](const auto& entry) { return entry.value().settingValue != valueTextAt(entry.key()); });
}

void RunDocument::undo() {
    Q_EMIT commitRequested();
    if (rejectedInputs_.isEmpty()) {
        text_.undo();
    } else {
        rejectedInputs_.clear();
    }
    check();
}

void RunDocument::redo() {
    Q_EMIT commitRequested();
    text_.redo();
    check();
}

void RunDocument::checkDisk() {
    const DiskState oldState = diskState_;
    try {
        const QString fileText = readRunFile(config_.path).text;
        diskState_ = fileText == savedText_ ? DiskState::Same : DiskState::Changed;
        if (diskState_ == DiskState::Changed) {
            Q_EMIT commitRequested();
            const bool wouldLoseEdits = text_.isModified() && fileText != exactTextOf(text_);
            if (!wouldLoseEdits) {
                reload();
            }
        }
    } catch (const Failure&) {
        diskState_ = DiskState::Unreadable;
    }
    if (diskState_ != oldState) {
        check();
    }
}

void RunDocument::reload() {
    try {
        const DecodedText file = readRunFile(config_.path);
        Q_EMIT commitRequested();
        format_ = file.format;
        savedText_ = file.text;
        diskState_ = DiskState::Same;
        edit([&](const QString&) { return file.text; });
        text_.setModified(false);
    } catch (const Failure&) {
        diskState_ = DiskState::Unreadable;
    }
    check();
}

} // namespace paceline
