import { api } from "../api.js";

/**
 * Claims the next label that waits for review.
 * @param {string} project
 * @param {number} [after] Passed over, with all before it.
 * @returns {Promise<string | null>} Its page.
 */
export async function claimLabel(project, after) {
  const label = await api("POST", `/api/v1/projects/${project}/reviews/claim/`, { after });
  return label && `/projects/${project}/labels/${label.id}/`;
}
