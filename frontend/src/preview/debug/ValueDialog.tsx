import { Modal } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import type { JsonObject } from "../../api/json";
import { SchemaForm } from "../../forms/SchemaForm";
import { Form } from "../../shell/Form";

type Props = {
  title: string;
  submit: string;
  /** The JSON Schema of each field, by name. */
  fields: JsonObject;
  initial: JsonObject;
  onSubmit: (values: JsonObject) => Promise<unknown>;
  onClose: () => void;
  children?: ReactNode;
};

export function ValueDialog({ title, submit, fields, initial, onSubmit, onClose, children }: Props) {
  const [values, setValues] = useState(initial);
  const saving = useMutation({ mutationFn: () => onSubmit(values), onSuccess: onClose });
  return (
    <Modal opened onClose={onClose} title={title} size={560} closeOnClickOutside={false}>
      <Form saving={saving} submit={submit} onCancel={onClose}>
        {() => (
          <>
            {children}
            <SchemaForm schema={{ type: "object", properties: fields }} value={values} onChange={setValues} />
          </>
        )}
      </Form>
    </Modal>
  );
}
