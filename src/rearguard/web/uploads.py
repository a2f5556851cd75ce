"""Uploaded files, as names and bytes. A name is only ever compared with the others, never opened."""

from typing import Annotated

from fastapi import Depends, File, UploadFile


async def _contents(
    files: Annotated[list[UploadFile], File(description="One file, and any files that it names.")],
) -> dict[str, bytes]:
    return {file.filename or "upload": await file.read() for file in files}


Uploads = Annotated[dict[str, bytes], Depends(_contents)]
