// The files of the next job. They are sent when it starts, so that taking one off the list leaves no copy behind.
const filesBox = document.getElementById("files");
let chosen = []; // each a name, and the [path, File] pairs of that file or folder

const isHidden = (name) => name.startsWith(".");
const filesOf = (items) => items.flatMap((item) => item.files);
const bytesOf = (files) => files.reduce((sum, [, file]) => sum + file.size, 0);
const sized = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);
const fingerprint = (item) => JSON.stringify(item.files.map(([path, file]) => [path, file.size, file.lastModified]).sort());

function addFiles(finding) {
  return act(filesBox, filesBox.querySelector("[role=status]"), "Looking through the files…", async () => {
    const found = await finding;
    const known = new Set(chosen.map(fingerprint));
    const wanted = [...chosen, ...found.filter((item) => item.files.length && !known.has(fingerprint(item)))];
    const files = filesOf(wanted);
    if (bytesOf(files) > filesBox.dataset.maxBytes || files.length > filesBox.dataset.maxFiles) throw new Error(filesBox.dataset.tooMuch);
    showChosen(wanted);
    const empty = found.find((item) => !item.files.length);
    if (empty) throw new Error(`The folder “${empty.name}” holds no files.`);
    return `${counted(files.length, "file")} ready.`;
  });
}

function showChosen(items) {
  chosen = items;
  const rows = items.map((item) => {
    const row = fromTemplate("chosen");
    const remove = row.querySelector("button");
    setText(row.querySelector("[data-name]"), item.name);
    setText(row.querySelector("[data-size]"), joined(item.isFolder && counted(item.files.length, "file"), sized(bytesOf(item.files))));
    remove.ariaLabel = `Remove ${item.name}`;
    remove.addEventListener("click", () => {
      showChosen(chosen.filter((other) => other !== item));
      filesBox.querySelector("button").focus();
    });
    return row;
  });
  filesBox.querySelector("ul").replaceChildren(...rows);
  filesBox.querySelector("[role=status]").textContent = "";
}

const singleFile = (file) => ({ name: file.name, files: [[file.name, file]] });

// Inside a folder, hidden files are passed over, as they are by a job that reads one.
function chosenFolder(files) {
  const pairs = files.map((file) => [file.webkitRelativePath, file]);
  const shown = pairs.filter(([path]) => !path.split("/").slice(1).some(isHidden));
  return pairs.length ? [{ name: pairs[0][0].split("/")[0], isFolder: true, files: shown }] : [];
}

async function filesUnder(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((done, fail) => entry.file(done, fail))]];
  const [reader, files] = [entry.createReader(), []];
  // A browser gives a folder's entries a hundred at a time.
  for (let batch; (batch = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const inner of batch.filter((one) => !isHidden(one.name))) files.push(...(await filesUnder(inner)));
    if (files.length > filesBox.dataset.maxFiles) throw new Error(filesBox.dataset.tooMuch);
  }
  return files;
}

async function dropped(item) {
  const entry = item.webkitGetAsEntry();
  return entry?.isDirectory ? { name: entry.name, isFolder: true, files: await filesUnder(entry) } : singleFile(item.getAsFile());
}

async function uploadChosen() {
  if (!chosen.length) return [];
  const body = new FormData();
  for (const [path, file] of filesOf(chosen)) {
    await file.slice(0, 1).arrayBuffer().catch(() => {
      throw new Error(`“${path}” has changed or moved since you added it. Remove it and add it again.`);
    });
    body.append("files", file, path);
  }
  return (await ask("/uploads", body)).corpus;
}

for (const input of filesBox.querySelectorAll("input")) {
  input.previousElementSibling.addEventListener("click", () => input.click());
  input.addEventListener("change", () => {
    addFiles(input.webkitdirectory ? chosenFolder([...input.files]) : [...input.files].map(singleFile));
    input.value = "";
  });
}

// Anywhere on the page will do: a near miss would otherwise open the file in the page's place.
for (const kind of ["dragover", "dragleave", "drop"]) {
  addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files")) return;
    event.preventDefault();
    filesBox.classList.toggle("over", kind === "dragover");
    if (kind !== "drop") return;
    addFiles(Promise.all([...event.dataTransfer.items].filter((item) => item.kind === "file").map(dropped)));
    filesBox.scrollIntoView({ block: "nearest" });
  });
}
