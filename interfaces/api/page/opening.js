const line = document.getElementById("opening");

act(line, line, "Opening the report…", async () => {
  const job = new URLSearchParams(location.search).get("report");
  try {
    const report = await (await call(jobPath(job, "report?format=html&signoff=true"))).text();
    document.open();
    document.write(report);
    document.close();
  } catch (error) {
    if (error.status === 404) throw new Error("This job is no longer here.");
    if (error.status !== 401) throw error;
    askToSignIn(true);
  }
});
