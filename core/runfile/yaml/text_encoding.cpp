#include "core/runfile/yaml/text_encoding.h"

#include "core/base/message.h"

#include <QStringList>

namespace paceline {
namespace {

/// The decoder has put a null character in place of each invalid sequence, except for one that the file's end cuts off.
void requireValidLines(const QString& text, bool decoderHasError) {
    const QStringList lines = text.split('\n');
    for (qsizetype index = 0; index < lines.size(); ++index) {
        const bool isCutOff = decoderHasError && index == lines.size() - 1;
        if (lines[index].contains(QChar(QChar::Null)) || !lines[index].isValidUtf16() || isCutOff) {
            throw Failure(message("not_utf8", "Line %1 is not valid UTF-8. Save the file as UTF-8.").arg(index + 1));
        }
    }
}

} // namespace

DecodedText decodeText(const QByteArray& bytes) {
    TextFormat format;
    if (const auto markedEncoding = QStringConverter::encodingForData(bytes)) {
        format.encoding = *markedEncoding;
        format.byteOrderMark = true;
    } else if (const qsizetype firstZero = bytes.indexOf('\0'); firstZero >= 0) {
        throw Failure(message("not_utf8", "Line %1 has a null byte, so the file may be UTF-16 without a byte-order "
                                          "mark. Save it as UTF-8.")
                          .arg(bytes.first(firstZero).count('\n') + 1));
    }
    QStringConverter::Flags flags = QStringConverter::Flag::Stateless;
    flags.setFlag(QStringConverter::Flag::ConvertInvalidToNull);
    QStringDecoder decoder(format.encoding, flags);
    QString text = decoder(bytes);

    if (text.contains('\r')) {
        format.lineEnd = text.contains("\r\n") ? "\r\n" : "\r";
    }
    text.replace("\r\n", "\n");
    text.replace('\r', '\n');
    // Ctrl-Z ends a file that was joined by DOS tools.
    if (text.endsWith(QChar(0x1a))) {
        text.chop(1);
    }
    requireValidLines(text, decoder.hasError());
    return {text, format};
}

QByteArray encodeText(QString text, const TextFormat& format) {
    text.replace("\n", format.lineEnd);
    QStringEncoder encoder(format.encoding,
                           format.byteOrderMark ? QStringConverter::Flag::WriteBom : QStringConverter::Flag::Default);
    return encoder(text);
}

} // namespace paceline
