#include "ui/editor/run_document.h"

#include "core/config/field_value.h"
#include "core/config/yaml_edit.h"
#include "core/support/files.h"
#include "core/support/wording.h"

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
}

void RunDocument::open(const QString& path) {
    const DecodedText file = readRunFile(path);
    format_ = file.format;
    config_.path = path;
    text_.setPlainText(file.text);
    text_.setModified(false);
    check();
}

void RunDocument::saveAs(const QString& path) {
    writeFile(path, encodeText(exactTextOf(text_), format_));
    config_.path = path;
    text_.setModified(false);
    check();
}

void RunDocument::check() {
    pause_.stop();
    if (isOpen()) {
        config_ = readRunConfig(exactTextOf(text_), config_.path);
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

} // namespace paceline
