"""Small PDF files."""


def pdf(*pages, trailer=b"", packed=None):
    """PDFium rebuilds the cross-reference table that this leaves out.

    ``packed`` is a compressed stream to use as each page's content.
    """
    kids = b" ".join(b"%d 0 R" % (4 + 2 * n) for n in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        b"<< /Type /Pages /Kids [%b] /Count %d >>" % (kids, len(pages)),
        b"<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>",
    ]
    for text in pages:
        content = b"BT /F 12 Tf 20 700 Td (%b) Tj ET" % text if text else b""
        content, method = (packed, b"/Filter /FlateDecode") if packed else (content, b"")
        objects += [
            b"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Contents %d 0 R"
            b" /Resources << /Font << /F 3 0 R >> >> >>" % (len(objects) + 2),
            b"<< /Length %d %b >>\nstream\n%b\nendstream" % (len(content), method, content),
        ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % each for each in enumerate(objects, 1))
    return b"%%PDF-1.4\n%btrailer\n<< /Root 1 0 R %b >>\n%%%%EOF" % (body, trailer)
