// Which tool manages each cluster and service.

/**
 * @typedef {{detected_tools?: {tool: string, confidence: string, evidence: {type: string, detail: string}[]}[],
 *   error?: ?string, reason?: string}} Iac
 * @typedef {{iac: Iac, arn: string, managedBy: ?string, stack?: string, terraform?: {address: string, label: string}[],
 *   conflict?: boolean, uncertain?: boolean, warnings?: string[], service?: string, deployedBy?: ?string,
 *   scaledBy?: ?{by: string, min?: number, max?: number, count?: number, policies?: string[]}}} Managed
 * @typedef {Managed & {cluster: string, services: Managed[], account: string, region: string, surveyedAt: string}} Cluster
 */

const TOOLS = { terraform: "Terraform", cloudformation: "CloudFormation", cdk: "CDK", copilot: "Copilot", undetermined: "Undetermined" };
const DEPLOYERS = { ecs: "ECS", codedeploy: "CodeDeploy", external: "An external controller" };

/** @param {Managed} subject @returns {Child[]} */
function verdict({ iac, managedBy, terraform, conflict, uncertain }) {
  const confidence = iac.detected_tools?.find(({ tool }) => tool === managedBy)?.confidence;
  const basis = managedBy === "terraform" && terraform ? "in a state" : confidence && `${confidence} confidence`;
  return [
    conflict && badge("conflict", "in a stack and a state"),
    uncertain && badge("unchecked", "not fully read"),
    basis && el("span", "muted", basis),
    managedBy ? badge("tool", TOOLS[managedBy]) : badge("info", TOOLS.undetermined),
  ];
}

/** @param {Managed["scaledBy"]} scaler @returns {Child} */
function scaling(scaler) {
  if (scaler?.by === "applicationAutoScaling") return [`Application Auto Scaling, ${scaler.min} to ${scaler.max} tasks`, ...scaler.policies].join(", ");
  return scaler && (scaler.by === "daemon" ? "One task on each instance" : `Nothing: its desired count is ${scaler.count}`);
}

/** @param {Managed} subject @param {(detail: string) => boolean} [isOwn] @returns {HTMLElement} */
function evidenceView(subject, isOwn = () => true) {
  const { iac, terraform = [], warnings = [] } = subject;
  const clues = (iac.detected_tools ?? []).flatMap(({ tool, evidence }) =>
    evidence.filter(({ detail }) => isOwn(detail)).map(({ detail }) => el("li", "", badge("tool", TOOLS[tool]), ` ${detail}`)),
  );
  const held = terraform.map(({ address, label }) => el("li", "", badge("tool", TOOLS.terraform), ` The state "${label}" has it as ${address}`));
  const failures = [iac.error, iac.reason, ...warnings].filter(Boolean).map((text) => el("li", "", badge("unchecked", "Not read"), ` ${text}`));
  const isBare = !clues.length && !held.length && !iac.reason;
  const advice = isBare && el("p", "", `It has ${byId("ecs-tally").dataset.undetermined}. `, el("code", "", "driftfold terraform upload"), " may settle that.");
  const about = facts([
    ["ARN", subject.arn],
    ["Stack", subject.stack],
    ["Deployed by", DEPLOYERS[subject.deployedBy]],
    ["Scaled by", scaling(subject.scaledBy)],
  ]);
  return el("div", "detail", el("div", "", el("h4", "", "Evidence"), advice, el("ul", "", ...held, ...clues, ...failures)), el("div", "", about));
}

/** @param {{cluster: Cluster, services: Managed[]}} found @param {boolean} isOpen @returns {HTMLElement} */
function clusterRow({ cluster, services }, isOpen) {
  const place = el("span", "aside", `${counted(services.length, "service")} · ${cluster.account} · ${cluster.region} · `, age(cluster.surveyedAt));
  const body = () => {
    const [list, foot] = [el("div", ""), el("div", "foot")];
    const row = (name, subject, isOwn) => opening([el("span", "title", name), ...verdict(subject)], () => evidenceView(subject, isOwn));
    // A cluster's evidence covers its services too.
    const ofServices = new Set(cluster.services.flatMap(({ iac }) => iac.detected_tools ?? []).flatMap((it) => it.evidence.map(({ detail }) => detail)));
    fill(list, foot, services, (service) => row(service.service, service));
    return el("div", "", row(el("span", "muted", "The cluster itself"), cluster, (detail) => !ofServices.has(detail)), list, foot);
  };
  return opening([el("span", "title", cluster.cluster, place), ...verdict(cluster)], body, isOpen);
}

/** @returns {() => void} */
function startEcs() {
  /** @type {Cluster[]} */
  const clusters = embedded("ecs").flatMap(({ clusters, ...survey }) => clusters.map((cluster) => ({ ...cluster, ...survey })));
  const [search, tool] = [byId("ecs-search"), byId("ecs-tool")];
  const homes = new Map(clusters.flatMap((cluster) => cluster.services.map((service) => [service, cluster.cluster])));
  const searched = searching(search, (subject) => [subject.arn, homes.get(subject), subject.stack, TOOLS[subject.managedBy]]);
  const redraw = () => {
    const hasWords = searched();
    const fits = (subject) => (!tool.value || (subject.managedBy ?? "undetermined") === tool.value) && hasWords(subject);
    const all = clusters.map((cluster) => ({ cluster, services: cluster.services.filter(fits) }));
    const shown = all.filter(({ cluster, services }) => services.length > 0 || fits(cluster));
    const services = shown.reduce((sum, found) => sum + found.services.length, 0);
    byId("ecs-tally").textContent = shown.length ? `${counted(services, "service")} in ${counted(shown.length, "cluster")}` : "";
    const none = () => emptyState("No ECS cluster was found", "The service surveys them on its schedule. ", el("code", "", "driftfold iac"), " looks now.");
    const whenEmpty = () => (clusters.length ? nothingMatches() : none());
    fill(byId("ecs-rows"), byId("ecs-foot"), shown, (found) => clusterRow(found, shown.length <= 3), whenEmpty);
  };
  offer(tool, Object.keys(TOOLS), (name) => TOOLS[name]);
  return redraw;
}

