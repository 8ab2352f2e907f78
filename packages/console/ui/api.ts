import { useEffect, useState } from "preact/hooks";

const authorization = `Bearer ${new URLSearchParams(location.search).get("token")}`;

export async function ask<Answer>(path: string, body?: object): Promise<Answer> {
  const response = await fetch(`/api/${path}`, {
    headers: { authorization },
    ...(body && { method: "POST", body: JSON.stringify(body) }),
  });
  const answer = await response.json();
  if (!response.ok) throw new Error(answer.error);
  return answer;
}

export interface Loading<Answer> {
  answer?: Answer;
  error?: string;
}

/** Asks again whenever the path or the version changes. An answer that comes too late is dropped. */
export function useAnswer<Answer>(path: string, version = 0): Loading<Answer> {
  const [loading, setLoading] = useState<Loading<Answer>>({});
  useEffect(() => {
    let isCurrent = true;
    ask<Answer>(path).then(
      (answer) => isCurrent && setLoading({ answer }),
      (error: Error) => isCurrent && setLoading({ error: error.message }),
    );
    return () => {
      isCurrent = false;
    };
  }, [path, version]);
  return loading;
}
